#pragma once

#include "render/mesh_streams.h"
#include "render/textures.h"

namespace rigkiln::gpu {

/// Plays one instance of a crowd with the same shader code that draws it, and reads its vertices back.
/// `uniforms` holds the frame's FrameUniforms. Needs compute.
[[nodiscard]] PosedMesh readBakedPose(Device& device, const MeshStreams& mesh, const VatTextures& vat,
                                      QRhiBuffer* uniforms, int instance);

/// Reads two buffers of three floats a vertex.
[[nodiscard]] PosedMesh readVertices(Device& device, QRhiBuffer* positions, QRhiBuffer* normals, int count);

} // namespace rigkiln::gpu
