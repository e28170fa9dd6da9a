#include "core/playback/crowd/settings.h"

#include "core/base/text.h"

#include <QColor>

namespace rigkiln {

namespace {

bool isInRange(glm::vec3 point) {
    return glm::all(glm::lessThanEqual(glm::abs(point), glm::vec3(CrowdSettings::maxCoordinate)));
}

Result<> validateRole(const Role& role) {
    if (std::ssize(role.colours) > Role::maxColours) {
        return fail("a character in a crowd may have {} colours at most, not {}", Role::maxColours,
                    role.colours.size());
    }
    if (role.facing && !(std::abs(*role.facing) <= 360)) {
        return fail("a character's facing is {}; it must be from -360 to 360 degrees", *role.facing);
    }
    if (std::ranges::any_of(role.props, [](const auto& set) { return set.empty(); })) {
        return fail("a set of props is empty; name its meshes, or \"{}\"", Role::noProp);
    }
    return {};
}

Result<> validatePlacement(const CrowdSettings& settings) {
    if (settings.needsTable() && settings.placement != Placement::List && settings.count > CrowdSettings::maxPlaced) {
        return fail("a crowd of {} must be a grid, a scatter or a ring, with no ground or focus; others may have {}",
                    grouped(settings.count), grouped(CrowdSettings::maxPlaced));
    }
    if (std::ssize(settings.path) > CrowdSettings::maxPathPoints) {
        return fail("the crowd's path has {} points; it may have {}", grouped(std::ssize(settings.path)),
                    grouped(CrowdSettings::maxPathPoints));
    }
    if (!std::ranges::all_of(settings.path, isInRange) || !isInRange(settings.focus.value_or(glm::vec3(0)))) {
        return fail("the crowd's path and focus must lie within {:.0f} of the origin", CrowdSettings::maxCoordinate);
    }
    if (settings.lanes < 0 || settings.lanes > CrowdSettings::maxLanes) {
        return fail("the crowd's path has {} lanes; it may have up to {}, or 0 for as many as it needs", settings.lanes,
                    CrowdSettings::maxLanes);
    }
    if (settings.formationSize < 1 || settings.formationSize > CrowdSettings::maxPlaced || settings.files < 0 ||
        settings.files > CrowdSettings::maxPlaced) {
        return fail("a formation's size must be from 1 to {0}, and its files from 0 to {0}",
                    grouped(CrowdSettings::maxPlaced));
    }
    return {};
}

} // namespace

Result<glm::u8vec3> parseColour(std::string_view text) {
    const QString given = QString::fromUtf8(text).trimmed();
    QColor colour = QColor::fromString(given);
    if (!colour.isValid() && given.size() == 6) {
        colour = QColor::fromString('#' + given);
    }
    // Qt takes eight digits to start with alpha, and CSS to end with it.
    if (!colour.isValid() || colour.alpha() != 255 || (given.startsWith('#') && given.size() > 7)) {
        return fail("\"{}\" is not a colour; give #rrggbb, or a name such as red", text);
    }
    return glm::u8vec3(colour.red(), colour.green(), colour.blue());
}

Result<std::vector<glm::u8vec3>> parseColours(std::string_view text) {
    std::vector<glm::u8vec3> colours;
    for (const QString& word : QString::fromUtf8(text).replace(',', ' ').split(' ', Qt::SkipEmptyParts)) {
        RK_TRY(colour, parseColour(word.toStdString()));
        colours.push_back(colour);
    }
    return colours;
}
std::string colourText(glm::u8vec3 colour) {
    return QColor(colour.r, colour.g, colour.b).name().toStdString();
}

Result<> validate(const CrowdSettings& settings) {
    if (settings.count < 1 || settings.count > CrowdSettings::maxInstances) {
        return fail("a crowd of {} is out of range; it may have from 1 to {}", grouped(settings.count),
                    grouped(CrowdSettings::maxInstances));
    }
    for (const CrowdNumber& number : crowdNumbers) {
        if (const float value = settings.*number.value; !(value >= number.minimum && value <= number.maximum)) {
            return fail("the crowd's {} is {}; it must be from {} to {}", number.key, value, number.minimum,
                        number.maximum);
        }
    }
    if (settings.skinned < 0 || settings.skinned > CrowdSettings::maxSkinned) {
        return fail("the crowd has {} skinned instances; it may have from 0 to {}", settings.skinned,
                    CrowdSettings::maxSkinned);
    }
    if (settings.crossover && !(*settings.crossover >= 0 && *settings.crossover <= 64)) {
        return fail("the crowd's crossover is {}; it must be from 0 to 64 pixels", *settings.crossover);
    }
    if (std::ssize(settings.extras) >= CrowdSettings::maxCharacters) {
        return fail("a crowd may have {} characters at most", CrowdSettings::maxCharacters);
    }
    for (const Extra& extra : settings.extras) {
        if (!(extra.fraction >= 0.001f && extra.fraction <= 1000 && extra.height >= 0.01f && extra.height <= 100)) {
            return fail("{}: its share must be from 0.001 to 1000, and its height from 0.01 to 100", extra.source);
        }
        RK_CHECK(validateRole(extra.role));
    }
    RK_CHECK(validateRole(settings.role));
    return validatePlacement(settings);
}

} // namespace rigkiln
