#include "core/assets/formats/formats.h"

#include "core/assets/formats/alembic/reader.h"
#include "core/assets/formats/assimp/worker.h"
#include "core/assets/formats/bvh.h"
#include "core/assets/formats/collada/reader.h"
#include "core/assets/formats/fbx/reader.h"
#include "core/assets/formats/gltf/reader.h"
#include "core/assets/formats/iqm.h"
#include "core/assets/formats/md5/reader.h"
#include "core/assets/formats/quake.h"
#include "core/base/reject.h"

#include <QJsonArray>
#include <QJsonDocument>
#include <QResource>

namespace rigkiln {
namespace {

Rig refusePointCache(const Path& /*file*/) {
    reject("it is a point cache, which has no faces; open its mesh, and add this file as an animation (--anim)");
}
std::vector<ImportFormat> readFormatList() {
    const std::map<QString, Rig (*)(const Path&)> readers{
        {"gltf", gltf::read},       {"fbx", fbx::read},          {"iqm", readIqm},
        {"md5mesh", md5::readMesh}, {"md5anim", md5::readClip},  {"bvh", readBvh},
        {"collada", collada::read}, {"quake", readQuakeModel},   {"assimp", readInWorker},
        {"alembic", alembic::read}, {"points", refusePointCache}};
    std::vector<ImportFormat> formats;
    const QJsonArray list = QJsonDocument::fromJson(QResource(":/formats.json").uncompressedData()).array();
    for (const QJsonValue entry : list) {
        formats.push_back({.extension = '.' + entry["extension"].toString().toStdString(),
                           .read = readers.at(entry["reader"].toString()),
                           .clipsBeside = entry["clipsBeside"].toString().toStdString(),
                           .isStatic = entry["isStatic"].toBool(),
                           .holdsOnlyClips = entry["holdsOnlyClips"].toBool(),
                           .readsUtf16 = entry["readsUtf16"].toBool() || entry["reader"] == "assimp"});
        for (const QJsonValueRef start : entry["starts"].toArray()) {
            formats.back().starts.append(start.toString().toUtf8());
        }
    }
    return formats;
}

} // namespace

std::span<const ImportFormat> importFormats() {
    static const std::vector<ImportFormat> formats = readFormatList();
    return formats;
}

const ImportFormat& formatByName(const Path& file) {
    static const ImportFormat other{.read = readInWorker, .readsUtf16 = true};
    const auto found = std::ranges::find(importFormats(), extensionOf(file), &ImportFormat::extension);
    return found == importFormats().end() ? other : *found;
}

const ImportFormat& formatOf(const Path& file, QByteArrayView start) {
    const auto found = std::ranges::find_if(importFormats(), [&](const ImportFormat& format) {
        return std::ranges::any_of(format.starts, [&](const QByteArray& own) { return start.startsWith(own); });
    });
    return found == importFormats().end() ? formatByName(file) : *found;
}

QString rigPatterns() {
    QStringList patterns;
    for (const ImportFormat& format : importFormats()) {
        patterns << '*' + QString::fromStdString(format.extension);
    }
    return patterns.join(' ');
}

} // namespace rigkiln
