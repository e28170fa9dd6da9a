#pragma once

/// The numbers that glTF borrows from OpenGL.
namespace rigkiln::gltf {

enum ComponentType {
    Byte = 5120,
    UnsignedByte = 5121,
    Short = 5122,
    UnsignedShort = 5123,
    UnsignedInt = 5125,
    Float = 5126
};
enum PrimitiveMode { Triangles = 4, TriangleStrip = 5, TriangleFan = 6 };
enum SamplerFilter { Nearest = 9728, Linear = 9729, LinearMipmapLinear = 9987 };
enum SamplerWrap { Repeat = 10497, ClampToEdge = 33071, MirroredRepeat = 33648 };
enum ViewTarget { ArrayBuffer = 34962, ElementArrayBuffer = 34963 };

} // namespace rigkiln::gltf
