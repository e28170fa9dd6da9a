#include "tests/support/gltf_builder.h"

#include <QJsonDocument>

namespace rigkiln::test {
namespace {

QJsonValue with(const QJsonValue& owner, const QStringList& path, const QJsonValue& value) {
    if (path.empty()) {
        return value;
    }
    if (!path[0][0].isDigit()) {
        QJsonObject object = owner.toObject();
        const QJsonValue changed = with(object.value(path[0]), path.mid(1), value);
        object.insert(path[0], changed.isNull() ? QJsonValue(QJsonValue::Undefined) : changed);
        return object;
    }
    QJsonArray array = owner.toArray();
    const int index = path[0].toInt();
    if (index == array.size()) {
        array.append(QJsonValue());
    }
    array[index] = with(array.at(index), path.mid(1), value);
    return array;
}

} // namespace

GltfBuilder::GltfBuilder() {
    set("asset/version", R"("2.0")")
        .set("nodes/0/mesh", 0)
        .attribute("POSITION", floats("VEC3", {0, 0, 0, 1, 0, 0, 0, 1, 0}));
}

GltfBuilder& GltfBuilder::set(const QString& path, const QString& value) {
    root_ = with(root_, path.split('/'), QJsonValue::fromJson(value.toUtf8())).toObject();
    return *this;
}

int GltfBuilder::append(const QString& list, const QJsonObject& item) {
    QJsonArray array = root_.value(list).toArray();
    array.append(item);
    root_[list] = array;
    return static_cast<int>(array.size()) - 1;
}

int GltfBuilder::view(const QByteArray& bytes, int stride) {
    QJsonObject view{{"buffer", 0}, {"byteOffset", buffer_.size()}, {"byteLength", bytes.size()}};
    if (stride > 0) {
        view["byteStride"] = stride;
    }
    buffer_ += bytes + QByteArray(-bytes.size() & 3, '\0');
    set("buffers/0/byteLength", static_cast<int>(buffer_.size()));
    return append("bufferViews", view);
}

int GltfBuilder::accessor(const QByteArray& bytes, int componentType, const QString& type, int count, bool normalised) {
    return append("accessors", {{"bufferView", view(bytes)},
                                {"componentType", componentType},
                                {"type", type},
                                {"count", count},
                                {"normalized", normalised}});
}

int GltfBuilder::floats(const QString& type, const std::vector<float>& values) {
    const std::map<QString, int> widths{{"SCALAR", 1}, {"VEC2", 2}, {"VEC3", 3}, {"VEC4", 4}, {"MAT4", 16}};
    return accessor(bytes(values), 5126, type, static_cast<int>(values.size()) / widths.at(type));
}

GltfBuilder& GltfBuilder::animate(const QString& path, const QString& interpolation, const std::vector<float>& times,
                                  int values) {
    const qsizetype index = root_.value("animations")[0]["channels"].toArray().size();
    set(QString("animations/0/samplers/%1").arg(index), QString(R"({"input": %1, "output": %2, "interpolation": "%3"})")
                                                            .arg(floats("SCALAR", times))
                                                            .arg(values)
                                                            .arg(interpolation));
    return set(QString("animations/0/channels/%1").arg(index),
               QString(R"({"sampler": %1, "target": {"node": 0, "path": "%2"}})").arg(index).arg(path));
}

QByteArray GltfBuilder::gltf() const {
    GltfBuilder embedded = *this;
    if (!root_.value("buffers")[0]["uri"].isString()) {
        embedded.set("buffers/0/uri", "\"data:application/octet-stream;base64," + buffer_.toBase64() + '"');
    }
    return QJsonDocument(embedded.root_).toJson();
}

QByteArray GltfBuilder::glb() const {
    QByteArray json = QJsonDocument(root_).toJson(QJsonDocument::Compact);
    json += QByteArray(-json.size() & 3, ' ');
    const auto word = [](qsizetype value) { return bytes(std::vector{static_cast<std::uint32_t>(value)}); };
    return "glTF" + word(2) + word(28 + json.size() + buffer_.size()) + word(json.size()) + "JSON" + json +
           word(buffer_.size()) + QByteArray("BIN", 4) + buffer_;
}

} // namespace rigkiln::test
