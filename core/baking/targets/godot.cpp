#include "core/baking/targets/target.h"

namespace rigkiln {
namespace {

class GodotTarget final : public Target {
public:
    GodotTarget() : Target({.name = "godot", .title = "Godot"}) {}

    [[nodiscard]] Result<> check(const BakeSettings& settings) const override { return refusePng16(settings); }

    /// Godot reads these before it first imports a file, and then fills them in.
    [[nodiscard]] FilesByName importSettings(std::span<const std::string> files) const override {
        FilesByName settings;
        for (const std::string& file : files) {
            if (!file.ends_with(".json")) {
                settings[file + ".import"] =
                    builtInText(file.ends_with(".glb") ? ":/import/godot_mesh.ini" : ":/import/godot_texture.ini");
            }
        }
        return settings;
    }
};

} // namespace

const Target& godotTarget() {
    static const GodotTarget target;
    return target;
}

} // namespace rigkiln
