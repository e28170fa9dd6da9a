#include "core/base/file_record.h"

#include "core/base/digest.h"

#include <QFile>
#include <QJsonDocument>

namespace rigkiln {

FileRecord FileRecord::measure(const Path& folder, const std::string& name) {
    const Path path = folder / toPath(name);
    QFile file(path);
    if (!isFile(path) || !file.open(QIODevice::ReadOnly | QIODevice::Unbuffered)) {
        return {name};
    }
    FileRecord record{name, 0};
    Digest digest;
    QByteArray buffer(1 << 18, Qt::Uninitialized);
    for (qint64 count = 0; (count = file.read(buffer.data(), buffer.size())) != 0; record.bytes += count) {
        if (count < 0) {
            return {name};
        }
        digest.add({buffer.data(), count});
        record.crc32 = crc32Of({buffer.data(), count}, record.crc32);
    }
    record.digest = digest.text();
    return record;
}

FileRecord FileRecord::of(const std::string& name, QByteArrayView content) {
    return {name, content.size(), crc32Of(content), digestOf(content)};
}

bool FileRecord::isUnchangedIn(const Path& folder) const {
    if (fileSize(folder / toPath(name)) != bytes) {
        return false;
    }
    const FileRecord now = measure(folder, name);
    return now.bytes == bytes && now.crc32 == crc32 && (digest.empty() || now.digest == digest);
}

QJsonObject toJson(const FileRecord& file) {
    return {{"file", toJson(file.name)},
            {"bytes", qint64{file.bytes}},
            {"crc32", qint64{file.crc32}},
            {"xxh128", toJson(file.digest)}};
}

FileRecord readFileRecord(const Json& json) {
    FileRecord file{json["file"].text(), json["bytes"].integer(0, std::int64_t{1} << 40),
                    static_cast<std::uint32_t>(json["crc32"].integerOr(0, 0, 0xffffffff)), json["xxh128"].textOr("")};
    if (file.name.empty() || file.name.find_first_of("/\\") != std::string::npos) {
        reject("{} must be the name of a file beside the manifest", json["file"].place());
    }
    return file;
}

QJsonObject sealed(QJsonObject json) {
    const auto content = [&] { return QJsonDocument(json).toJson(QJsonDocument::Compact); };
    json.remove("seal");
    json.remove("xxh128");
    json["xxh128"] = toJson(digestOf(content()));
    json["seal"] = qint64{crc32Of(content())};
    return json;
}

bool isSealBroken(const QJsonObject& json) {
    if (json.contains("xxh128")) {
        const QJsonObject expected = sealed(json);
        return json["xxh128"] != expected["xxh128"] || json["seal"] != expected["seal"];
    }
    QJsonObject content = json; // Rigkiln 0.1.0 sealed with the CRC alone.
    const qint64 seal = content.take("seal").toInteger(-1);
    return seal != crc32Of(QJsonDocument(content).toJson(QJsonDocument::Compact));
}

} // namespace rigkiln
