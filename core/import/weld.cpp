#include "core/import/weld.h"

#include <algorithm>
#include <unordered_map>

namespace rigkiln {
namespace {

template <class T>
void appendBytes(std::string& key, std::span<const T> values) {
    key.append(reinterpret_cast<const char*>(values.data()), values.size_bytes());
}

template <class T>
void describe(std::string& key, const std::vector<T>& stream, std::size_t vertex) {
    if (!stream.empty()) {
        appendBytes(key, std::span(&stream[vertex], 1));
    }
}

template <class T>
void describe(std::string& key, const PerVertex<T>& lists, std::size_t vertex) {
    if (lists.first.size() > 1) {
        key += std::to_string(lists.of(vertex).size()) + ':';
        appendBytes(key, lists.of(vertex));
    }
}

} // namespace

void weldVertices(Mesh& mesh) {
    std::unordered_map<std::string, std::uint32_t> seen;
    std::vector<std::uint32_t> kept;
    std::vector<std::uint32_t> newIndex;
    for (std::uint32_t vertex = 0; vertex < mesh.positions.size(); ++vertex) {
        std::string key;
        std::apply([&](const auto&... streams) { (describe(key, streams, vertex), ...); }, vertexStreams(mesh));
        const auto [entry, isNew] = seen.try_emplace(std::move(key), static_cast<std::uint32_t>(kept.size()));
        if (isNew) {
            kept.push_back(vertex);
        }
        newIndex.push_back(entry->second);
    }
    for (std::uint32_t& index : mesh.indices) {
        index = index < newIndex.size() ? newIndex[index] : index;
    }
    keepVertices(mesh, kept);
}

} // namespace rigkiln
