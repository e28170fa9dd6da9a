#include "core/baking/files/packed_pages.h"

#include "core/assets/image/png.h"
#include "core/baking/encodings/compact_mesh.h"
#include "core/base/memory.h"
#include "core/base/srgb.h"
#include "core/playback/vat/compact_clips.h"

#include <QtEndian>

namespace rigkiln {
namespace {

bool startsWith(compact::Words words, compact::Words start) {
    return words.size() >= start.size() && std::ranges::equal(words.first(start.size()), start);
}

glm::vec4 bytesOfWord(compact::Word word) {
    return glm::uvec4(word, word >> 8, word >> 16, word >> 24) & 255U;
}

/// Tells what was done to a page from what became of its signature.
std::optional<Finding> judgeSignature(compact::Words page, int width, const std::string& file) {
    const auto finding = [&](FindingCode code, std::string_view what) {
        return Finding{code, formatted("\"{}\" {}", file, what)};
    };
    if (startsWith(page, compact::signature)) {
        return std::nullopt;
    }
    if (startsWith(page.last(width), compact::signature)) {
        return finding("rows-flipped", "has its rows flipped; turn off any vertical flip");
    }
    const glm::vec4 right = bytesOfWord(compact::signature[0]);
    const glm::vec4 found = bytesOfWord(page[0]);
    const auto isCurved = [](glm::vec3 encoded, glm::vec3 linear) {
        return glm::distance(255.0f * glm::vec3(srgbToLinear(encoded.r / 255), srgbToLinear(encoded.g / 255),
                                                srgbToLinear(encoded.b / 255)),
                             linear) < 4;
    };
    if (isCurved(right, found) || isCurved(found, right)) {
        return finding("srgb", "has had sRGB applied; save and import it as linear, non-colour data");
    }
    if (found.a == 255 || glm::distance(glm::vec3(found), glm::vec3(right) * right.a / 255.0f) < 3) {
        return finding("precision-lost",
                       "has lost its alpha, or was multiplied by it; keep all four channels as they are");
    }
    if (found != right && std::ranges::is_permutation(std::span(&found.x, 4), std::span(&right.x, 4))) {
        return finding("axes-swapped", "has its channels swapped; keep it as RGBA");
    }
    return finding("precision-lost", "has lost its exact values, as by block compression, filtering or fewer bits; "
                                     "keep it uncompressed and in its own format");
}

/// Gives the page's clips their phases, and returns the address of its first.
compact::Word checkClips(compact::Words words, const VatPage& page, VatDescriptor& descriptor) {
    compact::Word firstClip = ~0U;
    for (VatClip& clip : descriptor.clips) {
        if (clip.frames.first >= page.frames.first && clip.frames.first < page.frames.end()) {
            if (clip.frames.end() > page.frames.end()) {
                reject("clip \"{}\" runs past its page", clip.name);
            }
            clip.phases = compact::checkClip(words, clip.address, clip.frames.count, descriptor.contents.trackCount);
            firstClip = std::min(firstClip, clip.address);
        }
    }
    return firstClip;
}

} // namespace

Result<> writePackedPages(const Vat& vat, const Manifest& manifest, const Path& folder) {
    compact::Words left = vat.words;
    const int width = vat.descriptor.layout.width;
    for (const auto& [page, files] : std::views::zip(vat.descriptor.pages, manifest.pages)) {
        const compact::Words words = left.first(std::size_t{1} * width * page.height);
        RK_CHECK(writeFile(folder / toPath(files.textures[0].name), encodeDataPng(words, width)));
        left = left.subspan(words.size());
    }
    return {};
}

Result<std::variant<Vat, Finding>> readPackedPages(const Manifest& manifest, const Path& folder,
                                                   std::shared_ptr<const Rig> mesh) {
    Vat vat{.descriptor = manifest.descriptor, .mesh = std::move(mesh)};
    VatDescriptor& descriptor = vat.descriptor;
    if (descriptor.deviceBytes() / 4 > std::numeric_limits<std::int32_t>::max()) {
        return fail("{}: its pages are too large to be played together", toText(manifestPath(folder, manifest.name)));
    }
    RK_CHECK(
        checkMemory(2 * descriptor.deviceBytes(), "reading this bake", "bake it with a greater error, or fewer clips"));
    std::vector<compact::Word> words;
    compact::Word recordWords = 0;
    std::vector<compact::PointRecord::Kind> dynamicKinds;
    for (const auto& [page, files] : std::views::zip(manifest.descriptor.pages, manifest.pages)) {
        const std::string& name = files.textures[0].name;
        RK_TRY(image, decodeDataPng(folder / toPath(name)));
        image.convertTo(QImage::Format_RGBA8888);
        const std::size_t start = words.size();
        words.resize(start + image.sizeInBytes() / 4);
        qFromLittleEndian<compact::Word>(image.constBits(), image.sizeInBytes() / 4, &words[start]);
        const compact::Words own = std::span(words).subspan(start);
        if (std::optional<Finding> fault = judgeSignature(own, image.width(), name)) {
            return *fault;
        }
        const Result<bool> checked = guarded(toPath(name), [&] {
            const compact::Word firstClip = checkClips(own, page, descriptor);
            if (start == 0) {
                recordWords = firstClip;
                dynamicKinds =
                    compact::unpackRecords(own.first(firstClip), recordAddresses(*vat.mesh, descriptor.lookups),
                                           descriptor.contents.trackCount, descriptor.contents.dynamicMeshes)
                        .dynamicKinds;
            } else if (!startsWith(own, std::span(words).first(recordWords))) {
                reject("its records are not those of the first page");
            }
            for (const VatClip& clip : descriptor.clips) {
                if (clip.frames.first >= page.frames.first && clip.frames.first < page.frames.end()) {
                    compact::checkPointBlocks(own.subspan(clip.address), dynamicKinds);
                }
            }
            return true;
        });
        if (!checked) {
            return Finding{"differs", checked.error().message + "; use the texture and the mesh as they were baked"};
        }
    }
    vat.setWords(std::move(words));
    return vat;
}

} // namespace rigkiln
