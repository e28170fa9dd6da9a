#include "core/assets/formats/assimp/collada.h"

#include <QDomDocument>

namespace rigkiln {

namespace {

std::vector<QDomElement> elementsNamed(const QDomElement& root, const QString& tag) {
    std::vector<QDomElement> elements;
    for (const QDomNode& node : root.elementsByTagName(tag)) {
        elements.push_back(node.toElement());
    }
    return elements;
}

} // namespace

MendedCollada mendCollada(const QByteArray& text) {
    QDomDocument document;
    if (!document.setContent(text)) {
        return {text};
    }
    const QDomElement root = document.documentElement();
    // Assimp reads a space before the first count as a count of 0, which gives each vertex its neighbour's weights.
    for (const QDomElement& counts : elementsNamed(root, "vcount")) {
        counts.firstChild().setNodeValue(counts.text().trimmed());
    }
    // It takes a missing bind shape matrix for zeros.
    for (QDomElement& skin : elementsNamed(root, "skin")) {
        if (skin.firstChildElement("bind_shape_matrix").isNull()) {
            skin.insertBefore(document.createElement("bind_shape_matrix"), {})
                .appendChild(document.createTextNode("1 0 0 0 0 1 0 0 0 0 1 0 0 0 0 1"));
        }
    }
    MendedCollada mended{.text = document.toByteArray(-1)};
    for (const QDomElement& clip : elementsNamed(root, "animation_clip")) {
        mended.clipNames.push_back(clip.attribute("name", clip.attribute("id")).toStdString());
    }
    mended.hasCurves = std::ranges::any_of(
        elementsNamed(root.firstChildElement("library_animations"), "Name_array"), [](const QDomElement& kinds) {
            return std::ranges::any_of(kinds.text().simplified().split(' ', Qt::SkipEmptyParts),
                                       [](const QString& kind) { return kind != "LINEAR"; });
        });
    return mended;
}

} // namespace rigkiln
