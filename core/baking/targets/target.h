#pragma once

#include "core/base/files.h"
#include "core/playback/vat/descriptor.h"
#include "core/playback/vat/frame_block.h"

#include <map>

namespace rigkiln {

using FilesByName = std::map<std::string, QByteArray>;

/// Whom a bake is for, such as an engine; users call it the preset. A target decides the axes, the layout, the names of
/// the files, the mesh's format and the decoder. Each has a file of its own that overrides what differs from the usual,
/// and a line in registry.cpp.
class Target {
public:
    /// What its decoder can do with a bake's mesh.
    struct Abilities {
        bool readsFbx = true;
        bool prefersFbx = false;
        bool hasDemo = false;
        /// It makes materials from the manifest's and from image files, and not from those in the mesh's file.
        bool makesMaterials = false;
        /// The last UV set that it can find lookups in. A rig's further sets then come after the lookups.
        int lastLookupSet = 3;
        bool isLabs = false; ///< Its files are those of SideFX Labs VAT 3, with no manifest of ours.
    };

    Target(const TexelConvention& convention, const Abilities& abilities)
        : convention_(convention), abilities_(abilities) {}
    Target(const Target&) = delete;
    Target& operator=(const Target&) = delete;
    virtual ~Target() = default;

    [[nodiscard]] const TexelConvention& convention() const { return convention_; }
    [[nodiscard]] const Abilities& abilities() const { return abilities_; }
    [[nodiscard]] std::string_view name() const { return convention_.name; }

    /// Sets what choosing this target sets. The format, normals and size come in at Rigkiln's own defaults.
    virtual void applyDefaults(BakeSettings& /*settings*/) const {}
    /// Whether another program has laid the textures out, as even frames of vertices.
    [[nodiscard]] virtual bool hasFixedLayout() const { return false; }
    /// Fails if the target cannot play an encoding.
    [[nodiscard]] Result<> checkEncoding(const Encoding& encoding) const;
    /// Fails on a mesh format or a demo that it does not have.
    [[nodiscard]] Result<> checkFiles(const BakeSettings& settings) const;
    /// Fails on another setting that it rules out.
    [[nodiscard]] virtual Result<> check(const BakeSettings& /*settings*/) const { return {}; }
    /// Whether a budget may choose a format that `check` allows.
    [[nodiscard]] virtual bool prefers(PixelFormat /*format*/) const { return true; }
    /// Whether its decoders read tangents, so that they are baked where there is a normal map.
    [[nodiscard]] virtual bool readsTangents() const { return true; }

    /// Sets the layout, lookups and pages of a descriptor whose clips have their frames. By default a page holds as
    /// many whole clips as fit.
    [[nodiscard]] virtual Result<> layOut(VatDescriptor& descriptor, const BakeSettings& settings) const;
    /// The range that remapped positions are stored over, in the target's axes and unit, for deltas in ours.
    [[nodiscard]] virtual Box rangeFor(const Box& deltas) const;
    /// Names what the target will play otherwise than Rigkiln does.
    [[nodiscard]] virtual std::vector<Finding> warnings(const VatDescriptor& /*descriptor*/) const { return {}; }

    /// The name of the mesh's file, without its extension.
    [[nodiscard]] virtual std::string meshStem(const std::string& bake) const { return bake + "_vat"; }
    /// The name of a page's texture, without its extension.
    [[nodiscard]] virtual std::string textureStem(const std::string& bake, const VatDescriptor& descriptor,
                                                  std::size_t page, int stream) const;

    /// The name of a description in the target's own format, which lies beside the manifest. It is empty for none.
    [[nodiscard]] virtual std::string sidecarName(const std::string& /*bake*/) const { return {}; }
    /// The manifest's key for that file.
    [[nodiscard]] virtual const char* sidecarKey() const { return "remapInfo"; }
    [[nodiscard]] virtual Result<QByteArray> encodeSidecar(const VatDescriptor& /*descriptor*/,
                                                           const FrameSources& /*frames*/) const {
        return {};
    }
    /// Names each way in which a stored sidecar contradicts the descriptor.
    [[nodiscard]] virtual Result<std::vector<Finding>> checkSidecar(const Path& /*file*/,
                                                                    const VatDescriptor& /*descriptor*/) const {
        return {};
    }

    /// The files that play its bakes. By default they are those of resources/decoders/NAME, if there is such a folder.
    [[nodiscard]] virtual FilesByName decoder() const;
    /// Scenes that place a bake, and files that tell the engine how to import its `files`. They are written once, and
    /// then belong to the engine.
    [[nodiscard]] virtual FilesByName engineFiles(const std::string& /*bake*/, std::span<const std::string> /*files*/,
                                                  bool /*demo*/) const {
        return {};
    }

protected:
    /// This is a common answer for `check`.
    [[nodiscard]] Result<> refusePng16(const BakeSettings& settings) const;

private:
    TexelConvention convention_;
    Abilities abilities_;
};

/// The text of a file that is built into the program, such as ":/import/godot_mesh.ini", with Unix line endings.
[[nodiscard]] QByteArray builtInText(const QString& path);

/// The demo page in resources/scenes that `path` names, for a bake of this name.
[[nodiscard]] FilesByName demoPage(const QString& path, const std::string& bake);

} // namespace rigkiln
