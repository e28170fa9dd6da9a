#pragma once

#include "core/deform/deform.h"
#include "render/device.h"

namespace rigkiln::gpu {

/// Reads two buffers of three floats a vertex.
[[nodiscard]] PosedMesh readVertices(Device& device, QRhiBuffer* positions, QRhiBuffer* normals, int count);

/// A texture's texels, once all work so far, and any that `record` adds, is done. Fails unless they are `bytes`.
[[nodiscard]] QByteArray readTexels(Device& device, const QRhiReadbackDescription& what, std::size_t bytes,
                                    const Recording& record = {});

} // namespace rigkiln::gpu
