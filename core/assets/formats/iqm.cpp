#include "core/assets/formats/iqm.h"

#include "core/assets/formats/finish.h"
#include "core/assets/formats/locate.h"
#include "core/assets/formats/md5/reader.h"
#include "core/assets/rig/pose.h"
#include "core/base/bytes.h"

#include <QFloat16>

#include <algorithm>

namespace rigkiln {

namespace {

using Word = std::uint32_t;

struct Table {
    Word count, offset;
};

struct Header {
    std::array<char, 16> magic;
    Word version, fileSize, flags;
    Table text, meshes;
    Word arrayCount, vertexCount, arraysAt;
    Table triangles;
    Word adjacencyAt;
    Table joints, poses, clips;
    Word frameCount, frameChannels, framesAt, boundsAt;
};

/// A translation, a quaternion and a scale.
using Channels = std::array<float, 10>;

struct StoredMesh {
    Word name, material, firstVertex, vertexCount, firstTriangle, triangleCount;
};
struct StoredArray {
    Word type, flags, format, size, offset;
};
struct StoredJoint {
    Word name;
    std::int32_t parent;
    Channels rest;
};
struct StoredPose {
    std::int32_t parent;
    Word mask; ///< The channels that frames hold.
    Channels offset, scale;
};
struct StoredClip {
    Word name, firstFrame, frameCount;
    float rate;
    Word flags;
};

enum ArrayType : Word { Positions, Uvs, Normals, Tangents, JointIndices, JointWeights, Colours };

class Reader {
public:
    explicit Reader(const Path& file)
        : folder_(file.parent_path()), bytes_(orReject(readFile(file))), header_(ByteReader(bytes_).read<Header>()) {
        if (!bytes_.startsWith("INTERQUAKEMODEL") || header_.version != 2) {
            reject("it is not an IQM of version 2");
        }
        checkVertexCount(header_.vertexCount);
    }

    Rig read() {
        rig_.nodes = {md5::uprightRoot()};
        rig_.fileUp = UpAxis::Z;
        readNodes();
        readMeshes();
        readClips();
        return std::move(rig_);
    }

private:
    template <class T>
    [[nodiscard]] std::vector<T> all(Table table) const {
        return ByteReader(bytes_, table.offset).readAll<T>(table.count);
    }

    [[nodiscard]] std::string textAt(Word offset) const {
        const std::string_view text = ByteReader(bytes_, header_.text.offset).take(header_.text.count);
        const std::string_view rest = text.substr(std::min<std::size_t>(offset, text.size()));
        return std::string(rest.substr(0, rest.find('\0')));
    }

    void addNode(std::string name, int parent, const Channels& c) {
        if (parent + std::int64_t{1} >= std::ssize(rig_.nodes)) {
            reject("joint {} comes before its parent", rig_.nodes.size() - 1);
        }
        rig_.nodes.push_back(
            {std::move(name),
             std::max(parent, -1) + 1,
             {{c[0], c[1], c[2]}, glm::normalize(glm::quat(c[6], c[3], c[4], c[5])), {c[7], c[8], c[9]}}});
    }

    void readNodes() {
        for (const StoredJoint& joint : all<StoredJoint>(header_.joints)) {
            addNode(textAt(joint.name), joint.parent, joint.rest);
        }
        if (header_.joints.count == 0) {
            for (const StoredPose& pose : all<StoredPose>(header_.poses)) {
                addNode("", pose.parent, {0, 0, 0, 0, 0, 0, 1, 1, 1, 1});
            }
        }
    }

    /// Reads up to four numbers a vertex, or none where the file has no such array. Whole numbers are fractions of
    /// their range, except for indices.
    [[nodiscard]] std::vector<glm::vec4> readArray(ArrayType type) const {
        const std::vector<StoredArray> arrays = all<StoredArray>({header_.arrayCount, header_.arraysAt});
        const auto array = std::ranges::find(arrays, type, &StoredArray::type);
        if (array == arrays.end()) {
            return {};
        }
        if (array->size < 1 || array->size > 4 || array->format > 8) {
            reject("vertex array {} has {} numbers a vertex, in format {}", array->type, array->size, array->format);
        }
        const auto decode = [&]<class T>(T) {
            const std::vector<T> stored =
                ByteReader(bytes_, array->offset).readAll<T>(std::uint64_t{header_.vertexCount} * array->size);
            const bool isFraction = std::is_integral_v<T> && type != JointIndices && type != Positions;
            std::vector<glm::vec4> values(header_.vertexCount);
            for (std::size_t i = 0; i < stored.size(); ++i) {
                values[i / array->size][static_cast<int>(i % array->size)] =
                    static_cast<float>(stored[i]) /
                    (isFraction ? static_cast<float>(std::numeric_limits<T>::max()) : 1);
            }
            return values;
        };
        std::vector<glm::vec4> values;
        Word format = 0;
        std::apply([&](auto... types) { ((format++ == array->format ? void(values = decode(types)) : void()), ...); },
                   std::tuple<std::int8_t, std::uint8_t, std::int16_t, std::uint16_t, std::int32_t, Word, qfloat16,
                              float, double>());
        return values;
    }

    [[nodiscard]] Mesh readVertices() const {
        Mesh whole;
        const auto assign = [this](auto& stream, ArrayType type) {
            const std::vector<glm::vec4> values = readArray(type);
            stream.assign(values.begin(), values.end());
        };
        assign(whole.positions, Positions);
        assign(whole.uvs, Uvs);
        assign(whole.normals, Normals);
        assign(whole.colours, Colours);
        const std::vector<glm::vec4> indices = readArray(JointIndices);
        const std::vector<glm::vec4> weights = readArray(JointWeights);
        if (indices.empty() || weights.empty() || header_.joints.count == 0) {
            return whole;
        }
        const std::vector<glm::mat4> world = worldMatrices(rig_, restPose, 0);
        for (int node = 1; node < std::ssize(world); ++node) {
            whole.joints.push_back({node, glm::inverse(glm::dmat4(world[node])) * glm::dmat4(world[0])});
        }
        for (std::size_t vertex = 0; vertex < indices.size(); ++vertex) {
            for (int k = 0; k < 4; ++k) {
                const float joint = indices[vertex][k];
                whole.influences.items.push_back(
                    {joint >= 0 && joint < 1e9f ? static_cast<Word>(joint) : ~Word{0}, weights[vertex][k]});
            }
            whole.influences.endVertex();
        }
        return whole;
    }

    void readMeshes() {
        const Mesh whole = readVertices();
        const std::vector<std::array<Word, 3>> triangles = all<std::array<Word, 3>>(header_.triangles);
        std::uint64_t used = 0;
        for (const StoredMesh& stored : all<StoredMesh>(header_.meshes)) {
            used += stored.triangleCount;
            if (std::uint64_t{stored.firstTriangle} + stored.triangleCount > triangles.size() ||
                used > triangles.size()) {
                reject("mesh \"{}\" has triangles that the file lacks", textAt(stored.name));
            }
            if (stored.triangleCount == 0) {
                continue;
            }
            Mesh& mesh = rig_.meshes.emplace_back(whole);
            mesh.name = textAt(stored.name);
            for (const auto& [a, b, c] : std::span(triangles).subspan(stored.firstTriangle, stored.triangleCount)) {
                if (std::max({a, b, c}) >= whole.positions.size()) {
                    reject("mesh \"{}\": a triangle uses vertex {}, but there are only {}", mesh.name,
                           std::max({a, b, c}), whole.positions.size());
                }
                mesh.indices.insert(mesh.indices.end(), {a, c, b}); // IQM's triangles are clockwise.
            }
            keepUsedVertices(mesh);
            mesh.material = materialForImage(rig_, folder_, textAt(stored.material));
        }
    }

    void readClips() {
        const std::vector<StoredPose> poses = all<StoredPose>(header_.poses);
        const std::vector<StoredClip> clips = all<StoredClip>(header_.clips);
        if (!clips.empty() && poses.size() + 1 != rig_.nodes.size()) {
            reject("it has poses for {} joints, and {} joints", poses.size(), rig_.nodes.size() - 1);
        }
        const std::vector<std::uint16_t> frames =
            ByteReader(bytes_, header_.framesAt)
                .readAll<std::uint16_t>(std::uint64_t{header_.frameCount} * header_.frameChannels);
        std::uint64_t keys = 0;
        for (const StoredClip& stored : clips) {
            Clip& clip = rig_.clips.emplace_back(textAt(stored.name));
            // Clips may share frames, but not so often that the file grows a hundredfold.
            keys += std::uint64_t{stored.frameCount} * header_.frameChannels;
            if (stored.frameCount == 0 || std::uint64_t{stored.firstFrame} + stored.frameCount > header_.frameCount ||
                keys > 100 * frames.size()) {
                reject("clip \"{}\" has frames that the file lacks", clip.name);
            }
            const float rate = stored.rate > 1e-3f ? std::min(stored.rate, 1e6f) : 24;
            clip.duration = static_cast<float>(stored.frameCount - 1) / rate;
            std::size_t column = 0;
            for (int joint = 0; joint < std::ssize(poses); ++joint) {
                for (const auto& [property, first, width] :
                     {std::tuple{Property::Translation, 0, 3}, {Property::Rotation, 3, 4}, {Property::Scale, 7, 3}}) {
                    Channel& channel = clip.channels.emplace_back(joint + 1, property, Interpolation::Linear, width);
                    column += readChannel(poses[joint], first, stored, frames, column, channel);
                    std::ranges::for_each(channel.times, [rate](float& time) { time /= rate; });
                    checkKeys(channel, formatted("clip \"{}\"", clip.name));
                }
            }
        }
    }

    /// Gives times in frames. Returns how many of a frame's numbers, from `column` on, are the channel's.
    int readChannel(const StoredPose& pose, int first, const StoredClip& clip, std::span<const std::uint16_t> frames,
                    std::size_t column, Channel& channel) const {
        const Word mask = pose.mask >> first & ((1U << channel.width) - 1);
        if (column + std::popcount(mask) > header_.frameChannels) {
            reject("its poses have more channels than its frames");
        }
        for (Word frame = 0; frame < (mask == 0 ? 1 : clip.frameCount); ++frame) {
            channel.times.push_back(static_cast<float>(frame));
            std::size_t at = (std::size_t{clip.firstFrame} + frame) * header_.frameChannels + column;
            for (int i = 0; i < channel.width; ++i) {
                channel.values.push_back(
                    pose.offset[first + i] +
                    ((mask >> i & 1) != 0 ? pose.scale[first + i] * static_cast<float>(frames[at++]) : 0));
            }
        }
        return std::popcount(mask);
    }

    Path folder_;
    QByteArray bytes_;
    Header header_;
    Rig rig_;
};

} // namespace

Rig readIqm(const Path& file) {
    return Reader(file).read();
}

} // namespace rigkiln
