#include "core/export/manifest.h"

#include "core/base/text.h"

#include "core/base/parallel.h"
#include <QFile>
#include <algorithm>

namespace rigkiln {

namespace {

void forEachFile(auto& manifest, auto visit) {
    visit(manifest.mesh);
    for (auto& page : manifest.pages) {
        std::ranges::for_each(page.textures, visit);
    }
    for (auto* file : {&manifest.weights, &manifest.tracks, &manifest.remapInfo}) {
        visit(*file);
    }
    for (auto& lod : manifest.lods) {
        visit(lod.file);
    }
}

std::string textureName(const std::string& name, const VatShape& shape, std::size_t page, int stream) {
    const std::string_view extension = isPng(shape.format) ? "png" : "exr";
    if (shape.preset == Preset::OpenVat) {
        return formatted("{}_{}.{}", name, std::array{"vat", "vnrm", "vtan"}[stream], extension);
    }
    if (shape.preset == Preset::Spoint) {
        // The number keeps clips apart whose names differ only in what a file's name cannot hold.
        const std::size_t clip = shape.clipOf(shape.pages[page].frames.first);
        return formatted("{}_{}_{}_{}.{}", name, page, fileNamePart(shape.clips[clip].name), shape.streamName(stream),
                         extension);
    }
    return formatted("{}_{}_{}.{}", name, shape.streamName(stream), page, extension);
}

} // namespace

std::vector<FileRecord> Manifest::files() const {
    std::vector<FileRecord> all;
    forEachFile(*this, [&](const FileRecord& file) {
        if (!file.name.empty() && (all.empty() || all.back().name != file.name)) {
            all.push_back(file);
        }
    });
    return all;
}

std::int64_t Manifest::bytes() const {
    std::int64_t sum = 0;
    for (const FileRecord& file : files()) {
        sum += file.bytes;
    }
    return sum;
}

void Manifest::measureFiles(const Path& folder) {
    std::vector<FileRecord*> all;
    forEachFile(*this, [&](FileRecord& file) { all.push_back(&file); });
    parallelEach(all.size(), [&](std::size_t i) {
        *all[i] = all[i]->name.empty() ? FileRecord() : FileRecord::measure(folder, all[i]->name);
    });
}

std::vector<std::string> Manifest::changedFiles(const Path& folder) const {
    std::vector<FileRecord> all = files();
    std::erase_if(all, [&](const FileRecord& file) { return file.isUnchangedIn(folder); });
    return namesOf(all);
}

Path manifestPath(const Path& folder, const std::string& rigName) {
    return folder / toPath(rigName + "_vat.json");
}

bool isManifestName(const Path& file) {
    return toText(file).ends_with("_vat.json");
}

Manifest nameFiles(const std::string& name, VatShape shape, int lods, bool tracks) {
    const bool openVat = shape.preset == Preset::OpenVat;
    Manifest manifest{.name = name, .mesh = {name + (openVat ? ".glb" : "_vat.glb")}};
    for (std::size_t page = 0; page < shape.pages.size(); ++page) {
        std::vector<FileRecord>& textures = manifest.pages.emplace_back().textures;
        for (int stream = 0; stream < shape.streamCount; ++stream) {
            textures.push_back({textureName(name, shape, page, shape.packed && stream == 1 ? 0 : stream)});
        }
    }
    manifest.weights.name = shape.mode == VatMode::WeightedBones ? name + "_weights.exr" : "";
    manifest.tracks.name = tracks ? name + "_tracks.json" : "";
    manifest.remapInfo.name = openVat ? name + "-remap_info.json" : "";
    for (int level = 1; level <= lods; ++level) {
        manifest.lods.push_back({{formatted("{}_vat_lod{}.glb", name, level)}});
    }
    manifest.shape = std::move(shape);
    return manifest;
}

} // namespace rigkiln
