#include "tests/support/external_gltf.h"

#include "tests/support/gltf_builder.h"

#include <QBuffer>
#include <QImage>
#include <QJsonDocument>

namespace rigkiln::test {

Path writeExternalGltf(const Path& file, float length, const std::string& buffer, const std::string& texture,
                       QColor colour) {
    const auto writeBeside = [&](const std::string& name, const QByteArray& bytes) {
        writeFile(absolutePath(file.parent_path() / toPath(name)), bytes).value();
    };
    GltfBuilder gltf;
    gltf.animate("translation", "LINEAR", {0, 1}, gltf.floats("VEC3", {0, 0, 0, length, 0, 0}));
    if (!texture.empty()) {
        gltf.attribute("TEXCOORD_0", gltf.floats("VEC2", {0, 0, 1, 0, 0, 1}))
            .set("images/0/uri", QString("\"%1\"").arg(texture))
            .set("textures/0/source", 0)
            .set("materials/0/pbrMetallicRoughness/baseColorTexture/index", 0)
            .set("meshes/0/primitives/0/material", 0);
        QImage image(2, 2, QImage::Format_RGB32);
        image.fill(colour);
        QBuffer png;
        image.save(&png, "png");
        writeBeside(texture, png.data());
    }
    const QString embedded = QJsonValue::fromJson(gltf.gltf())["buffers"][0]["uri"].toString();
    writeBeside(buffer, QByteArray::fromBase64(embedded.section(',', 1).toLatin1()));
    writeFile(file, gltf.set("buffers/0/uri", QString("\"%1\"").arg(buffer)).gltf()).value();
    return file;
}

} // namespace rigkiln::test
