#pragma once

#include "core/assets/deform/deform.h"
#include "render/device/device.h"

namespace rigkiln::gpu {

/// Reads two buffers of three floats a vertex.
[[nodiscard]] PosedMesh readVertices(Device& device, QRhiBuffer* positions, QRhiBuffer* normals, int count);

/// Reads a texture's texels, once all work so far, and any that `record` adds, is done. Fails unless their
/// size is `bytes`.
[[nodiscard]] QByteArray readTexels(Device& device, const QRhiReadbackDescription& what, std::size_t bytes,
                                    const Recording& record = {});

} // namespace rigkiln::gpu
