#include "core/baking/verify/repairs.h"

#include "core/base/srgb.h"

#include <algorithm>
#include <ranges>

namespace rigkiln {

namespace {

/// The 47 ways to exchange and reverse three axes.
std::vector<glm::mat3> otherAxes() {
    std::vector<glm::mat3> all;
    for (int signs = 0; signs < 8; ++signs) {
        std::array order{0, 1, 2};
        do {
            glm::mat3& axes = all.emplace_back(0);
            for (int axis = 0; axis < 3; ++axis) {
                axes[axis][order[axis]] = (signs >> axis & 1) != 0 ? -1 : 1;
            }
        } while (std::ranges::next_permutation(order).found);
    }
    all.erase(all.begin());
    return all;
}

/// What a damaged texture holds where the right one has `letters`, such as "x -z y".
std::string spell(const glm::mat3& undo, std::string_view letters) {
    std::string text;
    for (int axis = 0; axis < 3; ++axis) {
        const int from = static_cast<int>(std::abs(undo[axis].y) + 2 * std::abs(undo[axis].z));
        text += formatted("{}{}{}", axis > 0 ? " " : "", undo[axis][from] < 0 ? "-" : "", letters[from]);
    }
    return text;
}

} // namespace

std::span<const Repair> repairs() {
    static const std::vector<Repair> all = [] {
        std::vector<Repair> made{{},
                                 {.fault = "rows-flipped", .flipsRows = true},
                                 {.fault = "srgb", .curve = linearToSrgb},
                                 {.fault = "srgb", .curve = srgbToLinear}};
        for (const glm::mat3& axes : otherAxes()) {
            made.push_back({.fault = "axes-swapped", .channels = axes});
            made.push_back({.fault = "axes-swapped", .axes = axes});
        }
        for (const float unit : {0.01f, 100.0f}) {
            made.push_back({.fault = "rescaled", .axes = glm::mat3(unit)});
        }
        return made;
    }();
    return all;
}

Finding Repair::describe(const std::string& file) const {
    const auto finding = [&](std::string_view what) { return Finding{fault, formatted("\"{}\" {}", file, what)}; };
    if (flipsRows) {
        return finding("has its rows flipped; the first frame belongs at the top, so turn off any vertical flip");
    }
    if (curve != nullptr) {
        return finding(formatted("has had sRGB applied ({}); save and import it as linear, non-colour data",
                                 curve(0.5f) > 0.5f ? "decoded to linear" : "encoded"));
    }
    if (fault == "rescaled") {
        return finding(formatted("moves the vertices {:g} times as far as suits the mesh; one of them is in "
                                 "centimetres, and the other in metres",
                                 1 / axes[0][0]));
    }
    const bool stored = channels != glm::mat3(1);
    return finding(formatted("has its axes swapped: it holds {} in place of {}; bake it with the engine's preset",
                             spell(stored ? channels : axes, stored ? "RGB" : "xyz"),
                             stored ? "R G B" : "the mesh's x y z"));
}

Result<PageTexels> PageTexels::read(const StoredBake& bake, std::size_t page) {
    PageTexels texels;
    texels.descriptor_ = &bake.descriptor();
    texels.page_ = bake.descriptor().pages[page];
    for (int stream = 0; stream < bake.descriptor().streamCount; ++stream) {
        texels.decodings_.emplace_back(glm::inverse(glm::dmat4(toStored(bake.descriptor(), stream))));
        if (stream == 1 && bake.descriptor().packed) {
            texels.images_.push_back(texels.images_[0]);
            continue;
        }
        RK_TRY(image, readImage(bake.texture(page, stream)));
        texels.images_.push_back(std::make_shared<FloatImage>(std::move(image)));
    }
    return texels;
}

glm::vec3 PageTexels::at(int stream, int frame, int texel, const Repair& repair) const {
    const glm::ivec2 place = descriptor_->layout.texel(texel);
    const int row = descriptor_->rowOf(page_, stream, frame, place.y);
    glm::vec3 value = images_[stream]->at(place.x, repair.flipsRows ? page_.height - 1 - row : row);
    if (repair.curve != nullptr) {
        value = {repair.curve(value.r), repair.curve(value.g), repair.curve(value.b)};
    }
    const bool isUnsigned = stream == 0 ? descriptor_->isRemapped() : descriptor_->hasUnitNormals();
    const float middle = isUnsigned ? 0.5f : 0;
    return repair.axes * glm::vec3(decodings_[stream] * glm::vec4(repair.channels * (value - middle) + middle, 1));
}

bool PageTexels::isBlank(int stream, int frame, int row, int count) const {
    const FloatImage& image = *images_[stream];
    const int y = descriptor_->rowOf(page_, stream, frame, row);
    const glm::vec3 first = image.at(0, y);
    return (first == glm::vec3(0) || first == glm::vec3(1)) &&
           std::ranges::all_of(std::views::iota(0, count), [&](int x) { return glm::vec3(image.at(x, y)) == first; });
}

bool PageTexels::repeats(int stream, const PageTexels& other) const {
    const FloatImage& image = *images_[stream];
    for (int frame = frames().first; frame < frames().end(); ++frame) {
        for (int row = 0; row < descriptor_->layout.rowsPerFrame; ++row) {
            const float* first =
                other.images_[stream]->row(descriptor_->rowOf(other.page_, stream, other.frames().first, row), 0);
            if (!std::equal(first, first + 3 * image.size().x,
                            image.row(descriptor_->rowOf(page_, stream, frame, row), 0))) {
                return false;
            }
        }
    }
    return true;
}

} // namespace rigkiln
