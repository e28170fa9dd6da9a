#include "core/assets/formats/cache/obj_text.h"

#include "core/base/reject.h"

#include <charconv>

namespace rigkiln {
namespace {

/// The words of an OBJ, line by line.
class ObjLines {
public:
    explicit ObjLines(std::string_view text) : left_(text.substr(text.starts_with("\xef\xbb\xbf") ? 3 : 0)) {}

    [[nodiscard]] bool atEnd() const { return left_.empty(); }
    /// The line's next word; empty at its end.
    std::string_view word() {
        while (!left_.empty() && (left_[0] == ' ' || left_[0] == '\t' || left_[0] == '\\')) {
            const bool goesOn = left_[0] == '\\'; // A backslash carries the line on to the next.
            left_.remove_prefix(1);
            if (goesOn) {
                nextLine();
            }
        }
        return take(" \t\r\n#\\");
    }
    /// The rest of the line, without blanks around it.
    std::string_view rest() {
        const std::string_view text = take("\r\n");
        const std::size_t first = std::min(text.find_first_not_of(" \t"), text.size());
        return text.substr(first, text.find_last_not_of(" \t") + 1 - first);
    }
    void nextLine() {
        take("\r\n");
        left_.remove_prefix(left_.starts_with("\r\n") ? 2 : std::min<std::size_t>(left_.size(), 1));
        ++line_;
    }

    template <class Number>
    [[nodiscard]] Number number(std::string_view text) const {
        Number value{};
        const char* const end = text.data() + text.size();
        if (const auto read = std::from_chars(text.data() + (text.starts_with('+') ? 1 : 0), end, value);
            read.ec != std::errc() || read.ptr != end) {
            reject("line {}: \"{}\" is not a number", line_, text.substr(0, 30));
        }
        return value;
    }
    /// Reads up to three numbers, and returns how many the line had.
    int vector(glm::vec3& values) {
        for (int count = 0; count < 3; ++count) {
            const std::string_view text = word();
            if (text.empty()) {
                return count;
            }
            values[count] = static_cast<float>(std::clamp(number<double>(text), -1e38, 1e38));
        }
        return 3;
    }
    /// Turns an index that counts from 1, or back from the last of `count` so far, into one from 0.
    [[nodiscard]] std::uint32_t index(std::string_view text, std::size_t count) const {
        const auto given = number<std::int64_t>(text);
        const std::int64_t own = given < 0 ? static_cast<std::int64_t>(count) + given : given - 1;
        if (own < 0 || std::cmp_greater_equal(own, count)) {
            reject("line {}: a face uses number {}, but there are only {}", line_, given, count);
        }
        return static_cast<std::uint32_t>(own);
    }
    [[nodiscard]] int line() const { return line_; }

private:
    std::string_view take(std::string_view ends) {
        const std::string_view text = left_.substr(0, std::ranges::find_first_of(left_, ends) - left_.begin());
        left_.remove_prefix(text.size());
        return text;
    }

    std::string_view left_;
    int line_ = 1;
};

class ObjParser {
public:
    explicit ObjParser(std::string_view text) : lines_(text) {}

    Polygons parse(const std::function<int(std::string_view)>& materialOf) {
        for (int material = -1; !lines_.atEnd(); lines_.nextLine()) {
            if (const std::string_view kind = lines_.word(); kind == "v") {
                readPoint();
            } else if (kind == "vt") {
                lines_.vector(uvs_.emplace_back());
                uvs_.back().y = 1 - uvs_.back().y;
            } else if (kind == "vn") {
                lines_.vector(normals_.emplace_back());
            } else if (kind == "usemtl") {
                material = materialOf(lines_.rest());
            } else if (kind == "f") {
                readFace();
                made_.faceMaterials.push_back(material);
            }
        }
        if (made_.normals.values.size() != made_.facePoints.size()) { // Then they are all worked out from the faces.
            made_.normals = {};
        }
        if (!cornerUvs_.empty()) {
            made_.uvSets.push_back({std::move(cornerUvs_)});
        }
        made_.colours.scope = PolygonAttribute::Scope::Point;
        made_.colours.values.resize(made_.colours.values.empty() ? 0 : made_.points.size(), glm::vec3(1));
        return std::move(made_);
    }

private:
    void readPoint() {
        if (lines_.vector(made_.points.emplace_back()) < 3) {
            reject("line {}: a point needs three numbers", lines_.line());
        }
        if (glm::vec3 colour; lines_.vector(colour) == 3) {
            made_.colours.values.resize(made_.points.size(), glm::vec3(1));
            made_.colours.values.back() = colour;
        }
    }

    void readFace() {
        made_.faceSizes.push_back(0);
        for (std::string_view word = lines_.word(); !word.empty(); word = lines_.word()) {
            std::array<std::string_view, 3> fields;
            for (auto [field, part] : std::views::zip(fields, std::views::split(word, '/'))) {
                field = std::string_view(part);
            }
            made_.facePoints.push_back(lines_.index(fields[0], made_.points.size()));
            if (!fields[1].empty()) {
                cornerUvs_.resize(made_.facePoints.size());
                cornerUvs_.back() = uvs_[lines_.index(fields[1], uvs_.size())];
            }
            if (!fields[2].empty()) {
                made_.normals.values.push_back(normals_[lines_.index(fields[2], normals_.size())]);
            }
            ++made_.faceSizes.back();
        }
    }

    ObjLines lines_;
    Polygons made_;
    std::vector<glm::vec3> uvs_;
    std::vector<glm::vec3> normals_;
    std::vector<glm::vec3> cornerUvs_;
};

} // namespace

Polygons parseObj(std::string_view text, const std::function<int(std::string_view)>& materialOf) {
    return ObjParser(text).parse(materialOf);
}

} // namespace rigkiln
