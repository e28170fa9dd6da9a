#include "core/export/stored_bake.h"

#include "core/base/maths.h"

#include "core/base/staging.h"
#include "core/export/lookups.h"
#include "core/export/open_vat.h"
#include "core/export/tracks.h"
#include "core/import/import.h"
#include "core/vat/bake.h"

namespace rigkiln {

namespace {

Result<Rig> readMesh(const Path& folder, const Manifest& manifest) {
    const Path file = folder / toPath(manifest.mesh.name);
    RK_TRY(rig, importRig(file));
    const Pose rest = evaluatePose(rig);
    for (std::size_t i = 0; i < rig.meshes.size(); ++i) {
        Mesh& mesh = rig.meshes[i];
        if (mesh.secondUvs.empty()) {
            return fail("{}: mesh \"{}\" has no lookup UVs (TEXCOORD_1); export it with its second UV set",
                        toText(file), mesh.name);
        }
        // Another tool's mesh may hang under a node that turns or scales it.
        if (!mesh.rigid || rest[i].joints[0] != glm::mat4(1)) {
            PosedMesh placed = deformMesh(mesh, rest[i]);
            mesh = {.name = mesh.name,
                    .material = mesh.material,
                    .indices = mesh.indices,
                    .positions = std::move(placed.positions),
                    .normals = std::move(placed.normals),
                    .uvs = mesh.uvs,
                    .secondUvs = mesh.secondUvs,
                    .colours = mesh.colours};
        }
        mesh.node = static_cast<int>(i);
        bindRigidly(mesh);
    }
    rig.nodes.assign(rig.meshes.size(), {});
    rig.clips.clear();
    rig.name = manifest.name;
    return std::move(rig);
}

/// Vertices that share a texel share its whole normal, so one delta must serve them all.
void shareNormals(Rig& mesh, const VatLayout& lookups) {
    std::vector<const glm::vec3*> firsts(lookups.texelsPerFrame());
    for (Mesh& part : mesh.meshes) {
        for (int i = 0; i < part.vertexCount(); ++i) {
            const glm::vec3*& first = firsts[lookups.indexAt(part.secondUvs[i])];
            first = first != nullptr ? first : &part.normals[i];
            part.normals[i] = *first;
        }
    }
}

Result<> checkTextures(StoredBake& bake) {
    for (std::size_t page = 0; page < bake.manifest.pages.size(); ++page) {
        const glm::ivec2 wanted(bake.shape().layout.width, bake.shape().pages[page].height);
        for (int stream = 0; stream < bake.shape().streamCount; stream += bake.shape().packed && stream == 0 ? 2 : 1) {
            RK_TRY(size, pictureSize(bake.texture(page, stream)));
            if (size != wanted) {
                bake.misfits.push_back(
                    {"resized",
                     formatted("\"{}\" is {} x {} and should be {} x {}, so it was resized; turn off scaling to a "
                               "power of two, and any maximum size",
                               bake.manifest.pages[page].textures[stream].name, size.x, size.y, wanted.x, wanted.y)});
            }
        }
    }
    return {};
}

Result<StoredBake> complete(StoredBake bake, Rig mesh) {
    const VatShape& shape = bake.shape();
    RK_CHECK(checkTextures(bake));
    if (mesh.vertexCount() != shape.vertexCount && shape.mode == VatMode::RigidBones) {
        bake.manifest.shape.vertexCount = static_cast<int>(mesh.vertexCount());
        RK_TRY(lookups, chooseLayout(mesh.vertexCount(), BakeSettings::largestSize));
        bake.manifest.shape.lookups = lookups;
    }
    RK_TRY(weights, shape.mode == VatMode::WeightedBones
                        ? readWeights(bake.folder / toPath(bake.manifest.weights.name), shape)
                        : adoptLookups(mesh, shape));
    bake.weights = std::move(weights);
    if (shape.hasUnitNormals() && shape.streamCount > 1) {
        shareNormals(mesh, shape.lookups);
    }
    bake.mesh = std::make_shared<Rig>(std::move(mesh));
    return bake;
}

Result<StoredBake> openForeign(const Path& file) {
    RK_TRY(info, readRemapInfo(file));
    RK_TRY(manifest, findOpenVatFiles(file));
    RK_TRY(mesh, readMesh(file.parent_path(), manifest));
    RK_TRY(misfit, inferShape(manifest, file.parent_path(), info, mesh));
    StoredBake bake{.folder = file.parent_path(), .manifest = std::move(manifest), .isOurs = false};
    if (misfit) {
        bake.misfits.push_back(*misfit);
    }
    for (const VatClip& clip : info.clips) {
        if (!std::ranges::contains(bake.shape().clips, clip)) {
            mesh.note("clip-left-out",
                      formatted("clip \"{}\" shares frames with an earlier one, and is left out", clip.name));
        }
    }
    return complete(std::move(bake), std::move(mesh));
}

Result<StoredBake> openChecked(const Path& folder, const Manifest& manifest) {
    RK_TRY(bake, StoredBake::open(folder, manifest));
    bake.changed = manifest.changedFiles(folder);
    return std::move(bake);
}

/// The box around the vertices in a frame of a block, or nothing if one is not finite.
std::optional<Box> boundsOfFrame(const StoredBake& bake, std::span<const std::pair<glm::vec3, int>> vertices,
                                 const FrameBlock& block, int frame) {
    std::vector<glm::mat4> bones;
    for (int bone = 0; bone < bake.shape().boneCount; ++bone) {
        bones.push_back(boneMatrix(boneIn(block, frame, bone), boneIn(block, frame, bone), 0));
    }
    const Planes deltas = block.planes(0, frame);
    Box box;
    for (const auto& [rest, texel] : vertices) {
        glm::vec3 position(0);
        if (bones.empty()) {
            position = rest + glm::vec3(deltas[0][texel], deltas[1][texel], deltas[2][texel]);
        }
        for (int k = 0; k < 4 && !bones.empty() && bake.weights[texel].weights[k] > 0; ++k) {
            position += bake.weights[texel].weights[k] *
                        transformPoint(bones[static_cast<int>(bake.weights[texel].bones[k])], rest);
        }
        if (!isFinite(position)) {
            return std::nullopt;
        }
        box.add(position);
    }
    return box;
}

/// Reads rows of one page at a time.
class PageReader {
public:
    PageReader(const StoredBake& bake, std::shared_ptr<PictureFiles> files) : bake_(bake), files_(std::move(files)) {}

    Result<> read(int frame, const FrameBlock& block, int place) {
        const VatShape& shape = bake_.shape();
        const std::size_t page = shape.pageOf(frame);
        // Rows that lie far apart get a reader each, so that every one reads straight down.
        const int runs = shape.isBanded() ? shape.layout.rowsPerFrame : 1;
        if (std::exchange(page_, page) != page) {
            readers_.clear();
            readers_.resize(static_cast<std::size_t>(runs) * shape.streamCount);
        }
        for (int stream = 0; stream < shape.streamCount; ++stream) {
            for (int row = 0; row < shape.layout.rowsPerFrame; ++row) {
                std::unique_ptr<RowReader>& reader = readers_[stream * runs + row % runs];
                if (!reader) {
                    RK_TRY(opened, files_->open(bake_.texture(page, stream)));
                    reader = std::move(opened);
                }
                if (reader->size() != glm::ivec2(shape.layout.width, shape.pages[page].height)) {
                    return fail("{}: it changed while it was being read", toText(bake_.texture(page, stream)));
                }
                std::array<float*, 4> channels{};
                for (int channel = 0; channel < shape.channelCount(); ++channel) {
                    channels[channel] = block.plane(stream, place, channel) + row * shape.layout.width;
                }
                RK_CHECK(reader->read(shape.rowOf(shape.pages[page], stream, frame, row),
                                      std::span(channels).first(shape.channelCount())));
            }
        }
        return {};
    }

private:
    const StoredBake& bake_;
    std::shared_ptr<PictureFiles> files_;
    std::size_t page_ = ~std::size_t{0};
    std::vector<std::unique_ptr<RowReader>> readers_;
};

} // namespace

Result<StoredBake> StoredBake::open(const Path& file) {
    if (isRemapInfo(file)) {
        restoreOutputsIn(file.parent_path());
        // Our own record of an export says more than can be worked out from it.
        const Result<Manifest> own = readManifest(manifestPath(file.parent_path(), exportName(file)));
        return own && own->shape.preset == Preset::OpenVat ? openChecked(file.parent_path(), *own) : openForeign(file);
    }
    restoreIfMissing(file);
    RK_TRY(manifest, readManifest(file));
    return openChecked(file.parent_path(), manifest);
}

Result<StoredBake> StoredBake::open(const Path& folder, Manifest manifest) {
    StoredBake bake{.folder = folder, .manifest = std::move(manifest)};
    const auto pathOf = [&](const FileRecord& file) { return folder / toPath(file.name); };
    RK_TRY(mesh, readMesh(folder, bake.manifest));

    if (bake.shape().preset == Preset::OpenVat) { // An engine goes by this file.
        RK_TRY(info, readRemapInfo(pathOf(bake.manifest.remapInfo)));
        if (info.range != bake.shape().range) {
            bake.misfits.push_back(
                {"changed-range",
                 formatted("the Min and Max in \"{}\" are not those that were baked", bake.manifest.remapInfo.name)});
        }
        if (info.frameCount != bake.shape().frameCount()) {
            bake.misfits.push_back(
                {"frame-count", formatted("\"{}\" says {} frames, and {} were baked", bake.manifest.remapInfo.name,
                                          info.frameCount, bake.shape().frameCount())});
        }
    }
    if (bake.shape().rootMotion == RootMotion::Extract) {
        RK_TRY(roots, readRootTracks(pathOf(bake.manifest.tracks), bake.shape()));
        bake.roots = std::move(roots);
    }
    return complete(std::move(bake), std::move(mesh));
}

FrameSources StoredBake::frames() const {
    return [this, files = std::make_shared<PictureFiles>(), coding = std::make_shared<TexelCoding>(shape(), *mesh)] {
        return [this, coding, reader = std::make_shared<PageReader>(*this, files)](FrameRange wanted,
                                                                                   FrameBlock& block) -> Result<> {
            block.reshape(wanted.count, shape());
            for (int place = 0; place < wanted.count; ++place) {
                RK_CHECK(reader->read(wanted.first + place, block, place));
            }
            coding->decode(block);
            return {};
        };
    };
}

Result<Vat> StoredBake::load() const {
    if (!misfits.empty()) {
        return fail("{}: {}", toText(folder / toPath(manifest.name)), misfits[0].message);
    }
    Vat vat{.shape = shape(), .mesh = mesh, .weights = weights};
    RK_CHECK(fillTexels(vat, frames()));
    if (!isOurs || !changed.empty() || manifest.edited) {
        RK_TRY(bounds, measureBounds());
        for (std::size_t i = 0; i < bounds.size(); ++i) {
            vat.shape.clips[i].bounds = bounds[i];
        }
    }
    return vat;
}

Result<std::vector<Box>> StoredBake::measureBounds() const {
    std::vector<std::pair<glm::vec3, int>> vertices; // Each has its rest position and its texel.
    for (const Mesh& part : mesh->meshes) {
        for (int i = 0; i < part.vertexCount(); ++i) {
            vertices.emplace_back(part.positions[i], shape().lookups.indexAt(part.secondUvs[i]));
        }
    }
    std::vector<std::optional<Box>> byFrame(shape().frameCount());
    RK_CHECK(forEachBlock(shape(), {0, shape().frameCount()}, frames(), [&](const FrameBlock& block, int first) {
        for (int frame = 0; frame < block.frames(); ++frame) {
            byFrame[first + frame] = boundsOfFrame(*this, vertices, block, frame);
        }
    }));
    std::vector<Box> bounds(shape().clips.size());
    for (int frame = 0; frame < shape().frameCount(); ++frame) {
        if (!byFrame[frame]) {
            return fail("{}: frame {} holds values that are not finite numbers",
                        toText(texture(shape().pageOf(frame), 0)), frame);
        }
        bounds[shape().clipOf(frame)].add(*byFrame[frame]);
    }
    return bounds;
}

} // namespace rigkiln
