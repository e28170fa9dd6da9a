#pragma once

#include <QImage>

// Qt's plugin reads only uncompressed true colour with the footer of version 2, and most programs write something else.
namespace rigkiln {

/// The size of a TGA image, from its header alone. It is empty if the bytes do not start as a TGA does.
[[nodiscard]] QSize tgaSize(QByteArrayView bytes);

/// Decodes a TGA of true colours, greys or a palette, with or without run-length encoding. The image is null if the
/// file is cut short, or has more pixels than 8192 x 8192.
[[nodiscard]] QImage decodeTga(QByteArrayView bytes);

} // namespace rigkiln
