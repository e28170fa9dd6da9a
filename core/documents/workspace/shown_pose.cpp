#include "core/documents/workspace/shown_pose.h"

#include "core/assets/formats/obj_writer.h"
#include "core/assets/rig/dynamic_mesh.h"
#include "core/playback/vat/compact_points.h"

namespace rigkiln {
namespace {

/// Gives a bake's mesh of particles a shape with as many vertices as each of them has.
void markParticles(const Vat& vat, Mesh& mesh) {
    using compact::PointRecord;
    const compact::Word* record = &vat.words[vat.descriptor.lookups.indexAt(mesh.lookups[0])];
    if (PointRecord::startsWith(*record) && PointRecord::read(record).kind != PointRecord::Kind::Corner) {
        const std::vector<glm::vec3> corners(std::ranges::count(mesh.lookups, mesh.lookups[0]));
        mesh.particles = mesh.positions.size() % corners.size() == 0
                             ? std::make_shared<ParticleShape>(Mesh{.positions = corners})
                             : nullptr;
    }
}

} // namespace

Rig keepShown(const Frame& frame, std::vector<PosedMesh>& posed) {
    Rig rig = *frame.rig;
    if (!frame.isCrowd()) {
        if (frame.character().posed->hasCaches() || std::ranges::any_of(rig.meshes, &Mesh::isDynamic)) {
            keepShownVertices(rig, posed);
        }
        return rig;
    }
    const CrowdCharacter& character = *frame.crowd().crowdAssets->characters[0];
    const Vat& vat = *character.vat;
    if (vat.descriptor.contents.isOfCache()) {
        constexpr float hiddenScale = 0.02f; // A hidden piece's scale of 0 is rounded, as all values of a bake are.
        const FrameBlend blend = character.clip(0).framesAt(frame.crowd().crowd.instance(0).clips[0].phase);
        for (auto [mesh, baked, own] : std::views::zip(rig.meshes, vat.mesh->meshes, posed)) {
            mesh = baked;
            markParticles(vat, mesh);
            for (int i = 0; i < mesh.vertexCount(); ++i) {
                own.normals[i] *= glm::length(vat.play(mesh, i, blend).normal) < hiddenScale ? 0.0f : 1.0f;
            }
        }
        keepShownVertices(rig, posed);
    }
    return rig;
}

} // namespace rigkiln
