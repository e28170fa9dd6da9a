#pragma once

#include <QJsonArray>
#include <QJsonObject>

#include <vector>

namespace rigkiln::test {

/// Writes small glTF files, right or wrong. It starts with one node that has one triangle: the origin, +X and +Y.
class GltfBuilder {
public:
    GltfBuilder();

    /// Sets the value at a path such as "nodes/0/skin" to the JSON text `value`, making what is missing on the way.
    /// "null" removes it.
    GltfBuilder& set(const QString& path, const QString& value);
    GltfBuilder& set(const QString& path, int value) { return set(path, QString::number(value)); }

    /// These return the index of what they add.
    int view(const QByteArray& bytes, int stride = 0);
    int accessor(const QByteArray& bytes, int componentType, const QString& type, int count, bool normalised = false);
    int floats(const QString& type, const std::vector<float>& values);

    /// Sets an attribute of the first primitive.
    GltfBuilder& attribute(const QString& name, int accessor) {
        return set("meshes/0/primitives/0/attributes/" + name, accessor);
    }
    /// Adds a channel on node 0 to the first clip.
    GltfBuilder& animate(const QString& path, const QString& interpolation, const std::vector<float>& times,
                         int values);

    [[nodiscard]] QByteArray gltf() const;
    [[nodiscard]] QByteArray glb() const;

    template <class T>
    [[nodiscard]] static QByteArray bytes(const std::vector<T>& values) {
        return {reinterpret_cast<const char*>(values.data()), static_cast<qsizetype>(values.size() * sizeof(T))};
    }

private:
    int append(const QString& list, const QJsonObject& item);

    QJsonObject root_;
    QByteArray buffer_;
};

} // namespace rigkiln::test
