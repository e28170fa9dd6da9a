#include "tests/engines/shader_core.h"

#include "core/assets/formats/import.h"
#include "core/assets/image/float_image.h"
#include "core/baking/files/manifest.h"

namespace rigkiln::test {
namespace {

constexpr const char* unityMacros = "#define UNITY_MATRIX_V float4x4(-1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)\n"
                                    "#define UNITY_MATRIX_M float4x4(1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1, 0, 0, 0, 0, 1)\n"
                                    "#define UNITY_INSTANCING_BUFFER_START(name)\n"
                                    "#define UNITY_INSTANCING_BUFFER_END(name)\n"
                                    "#define UNITY_DEFINE_INSTANCED_PROP(type, name) type name;\n"
                                    "#define UNITY_ACCESS_INSTANCED_PROP(buffer, name) name\n";
constexpr const char* unityCall =
    "void play(float2 lookup, inout float3 place, inout float3 facing, inout float3 along) {"
    "RigkilnVat_float(VatLookup(lookup, lookup, lookup), 0, place, facing, along, place, facing, along); }\n";
constexpr const char* unrealInputs = "Texture2D First, Second, Third;\n"
                                     "float4 Layout, Streams, Least, Most, Now, Before; float2 Fade; float Seconds;\n"
                                     "float3 custom(float2 Lookup, float3 Place, float3 Facing, float3 Along,"
                                     "              inout float3 NewFacing, inout float3 NewAlong) {\n"
                                     "float3 Right = float3(1, 0, 0), Up = float3(0, 0, 1), Colour;\n";
constexpr const char* unrealCall =
    "}\nvoid play(float2 lookup, inout float3 place, inout float3 facing, inout float3 along) {"
    "place += custom(lookup, place, facing, along, facing, along); }\n";
constexpr const char* kernel = "Texture2D<float4> vertices : register(t7);\n"
                               "RWStructuredBuffer<float4> results : register(u0);\n"
                               "[numthreads(1, 1, 1)] void main(uint3 id : SV_DispatchThreadID) {"
                               "float3 own[4]; for (int i = 0; i < 4; ++i) { own[i] = vertices[uint2(id.x, i)].xyz; }"
                               "play(own[3].xy, own[0], own[1], own[2]);"
                               "for (int k = 0; k < 3; ++k) { results[3 * id.x + k] = float4(own[k], 0); } }\n";

/// What each engine's importer does to a mesh's axes and unit, by its own documentation.
glm::mat3 importing(bool isUnity) {
    return isUnity ? glm::mat3(-1, 0, 0, 0, 1, 0, 0, 0, 1) : glm::mat3(100, 0, 0, 0, 0, 100, 0, 100, 0);
}

template <class T>
void appendRaw(QByteArray& bytes, const T& value) {
    bytes.append(QByteArrayView(std::as_bytes(std::span(&value, 1))));
}

/// Appends a texture as tools/direct3d/run_compute.c reads it.
void appendTexture(QByteArray& bytes, int slot, const FloatImage& image, bool isBottomUp) {
    appendRaw(bytes, glm::ivec3(slot, image.size()));
    for (int y = 0; y < image.size().y; ++y) {
        for (int x = 0; x < image.size().x; ++x) {
            appendRaw(bytes, image.at(x, isBottomUp ? image.size().y - 1 - y : y));
        }
    }
}

/// Returns an image with a column for each vertex, whose rows are its position, normal, tangent and lookup.
Result<FloatImage> importedVertices(const EngineJob& job, const Manifest& manifest, bool isUnity) {
    RK_TRY(rig, importRig(job.manifest.parent_path() / toPath(manifest.mesh.name)));
    FloatImage vertices({job.vertices, 4}, 4);
    for (const Mesh& mesh : rig.meshes) {
        for (int i = 0; i < mesh.vertexCount(); ++i) {
            const auto number = static_cast<int>(mesh.uvs[i].x);
            const glm::vec2 lookup = mesh.furtherUvs.at(manifest.lookupSet - 1)[i];
            const glm::vec3 tangent = mesh.tangents.empty() ? glm::vec3(1, 0, 0) : glm::vec3(mesh.tangents[i]);
            vertices.set(number, 0, {importing(isUnity) * mesh.positions[i], 0});
            vertices.set(number, 1, {glm::normalize(importing(isUnity) * mesh.normals[i]), 0});
            vertices.set(number, 2, {glm::normalize(importing(isUnity) * tangent), 0});
            vertices.set(number, 3, {lookup.x, isUnity ? 1 - lookup.y : lookup.y, 0, 0});
        }
    }
    return vertices;
}

Result<QByteArray> runKernel(const Path& folder, const QByteArray& dispatches) {
    RK_TRY(core, shaderCoreIn(folder));
    RK_CHECK(writeFile(folder / "core.txt", core + kernel));
    RK_CHECK(writeFile(folder / "dispatches.bin", dispatches));
    const QString tools = qEnvironmentVariable("RIGKILN_DIRECT3D");
    RK_CHECK(outputOf("wine", {tools + "/run_compute.exe", "microsoft_fxc.dll", toQString(folder / "core.txt"),
                               toQString(folder / "dispatches.bin"), toQString(folder / "results.bin")}));
    return readFile(folder / "results.bin");
}

} // namespace

Result<QByteArray> shaderCoreIn(const Path& folder) {
    RK_TRY(text, readFile(folder / "RigkilnVat.hlsl"));
    return isPresent(folder / "README-unity.md") ? QByteArray(unityMacros + text + unityCall)
                                                 : QByteArray(unrealInputs + text + unrealCall);
}

Result<> finishOnDirect3d(const EngineJob& job, const QJsonArray& draws, EngineResult& result) {
    RK_TRY(manifest, readManifest(job.manifest));
    const bool isUnity = manifest.descriptor.convention->name == "unity";
    const glm::mat4 toOurs(glm::inverse(importing(isUnity)));
    result.travel = toOurs * glm::vec4(result.travel, 0);
    result.socket = toOurs * result.socket * glm::inverse(toOurs);
    if (job.vertices == 0) {
        return {};
    }

    RK_TRY(vertices, importedVertices(job, manifest, isUnity));
    QByteArray dispatches;
    for (const QJsonValue draw : draws) {
        const QJsonArray constants = draw["constants"].toArray();
        const QJsonArray textures = draw["textures"].toArray();
        appendRaw(dispatches, glm::ivec3(job.vertices, constants.size(), textures.size() + 1));
        for (const QJsonValue constant : constants) {
            appendRaw(dispatches, vectorFrom(constant));
        }
        for (int slot = 0; const QJsonValue file : textures) {
            RK_TRY(image, readImage(job.manifest.parent_path() / toPath(file.toString()), 4));
            appendTexture(dispatches, slot++, image, isUnity);
        }
        appendTexture(dispatches, 7, vertices, false);
    }
    RK_TRY(bytes, runKernel(job.manifest.parent_path(), dispatches));
    const std::span played(reinterpret_cast<const glm::vec4*>(bytes.data()), bytes.size() / sizeof(glm::vec4));
    for (std::size_t i = 0; i < played.size(); i += 3) {
        const glm::mat4 place = job.places.at(i / 3 / job.vertices) * toOurs;
        result.vertices.push_back({place * glm::vec4(glm::vec3(played[i]), 1),
                                   glm::normalize(glm::vec3(played[i + 1]) * glm::inverse(glm::mat3(place))),
                                   glm::normalize(place * played[i + 2])});
    }
    return {};
}

} // namespace rigkiln::test
