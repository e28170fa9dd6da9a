
#include "app/cli/command.h"
#include "app/cli/loading.h"
#include "core/assets/rig/dynamic_mesh.h"
#include "core/baking/inspect/checks.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/documents/workspace/edits.h"

namespace rigkiln {
namespace {

struct InfoOptions : CommonFlags, SceneFlags {
    bool strict = false;
};

void addFlags(Flags& flags, InfoOptions& options) {
    options.addSource(flags).required();
    options.cloth.addTo(flags);
    flags.toggle("--strict", "Exit with code 1 if the checks find any problem", options.strict);
}

/// What moves a mesh that has no skin.
std::string motionOf(const Rig& rig, const Mesh& mesh) {
    if (mesh.isDynamic()) {
        return mesh.particles ? counted(std::ssize(mesh.particles->rest.radii), "slot") + " for particles"
                              : "changing topology";
    }
    const auto caches = [&](const Clip& clip) {
        return std::ranges::contains(clip.caches, &mesh - rig.meshes.data(), &CacheChannel::mesh);
    };
    return std::ranges::any_of(rig.clips, caches) ? "cached points" : "rigid";
}
void listMeshes(const Rig& rig, Report& report) {
    QJsonArray meshes;
    report.text += "\nMeshes\n";
    for (const Mesh& mesh : rig.meshes) {
        const int joints = mesh.rigid ? 0 : static_cast<int>(mesh.joints.size());
        const int influences = mesh.rigid ? 0 : maxInfluences(mesh);
        meshes.append(QJsonObject{
            {"name", toJson(mesh.name)},
            {"vertices", mesh.vertexCount()},
            {"triangles", mesh.triangleCount()},
            {"material", toJson(rig.materials[mesh.material].name)},
            {"joints", joints},
            {"point_skin", mesh.isPointSkinned()},
            {"topology", std::array{"fixed", "changing", "particles"}[std::to_underlying(mesh.topology)]},
            {"influences", influences},
            {"morphs", toJsonArray(mesh.morphTargets, [](const MorphTarget& target) { return toJson(target.name); })}});
        report.text +=
            formatted("  {:<28} {:>9} vertices {:>9} triangles  {}{}\n", mesh.name, grouped(mesh.vertexCount()),
                      grouped(mesh.triangleCount()),
                      mesh.rigid ? motionOf(rig, mesh)
                                 : formatted("{}, up to {} a vertex{}", counted(joints, "joint"), influences,
                                             mesh.isPointSkinned() ? ", point skin" : ""),
                      mesh.morphTargets.empty() ? "" : ", " + counted(std::ssize(mesh.morphTargets), "morph"));
    }
    report.json["meshes"] = meshes;
    report.json["materials"] = toJsonArray(namesOf(rig.materials), QString::fromStdString);
    report.text += "\nMaterials\n";
    for (const Material& material : rig.materials) {
        report.text += formatted("  {}\n", material.name);
    }
}

void listJoints(const Rig& rig, Report& report) {
    QJsonArray joints;
    std::map<int, std::vector<int>> children;
    const std::set<int> listed(std::from_range, rig.jointNodes());
    for (const int index : listed) {
        const Node& node = rig.nodes[index];
        int parent = node.parent;
        while (parent >= 0 && !listed.contains(parent)) {
            parent = rig.nodes[parent].parent;
        }
        children[parent].push_back(index);
        joints.append(QJsonObject{{"name", toJson(node.name)},
                                  {"parent", node.parent < 0 ? QJsonValue() : toJson(rig.nodes[node.parent].name)}});
    }
    report.json["joints"] = joints;
    // Each joint is printed under its parent, whatever their order in the file.
    for (std::vector<std::pair<int, int>> pending{{-1, 0}}; !pending.empty() && !listed.empty();) {
        const auto [index, depth] = pending.back();
        pending.pop_back();
        report.text += index < 0 ? "\nJoints\n"
                                 : formatted(" {}{}\n", std::string(std::min(depth, 40), ' '), rig.nodes[index].name);
        for (const int child : std::views::reverse(children[index])) {
            pending.emplace_back(child, depth + 1);
        }
    }
}

void listClips(const Asset& asset, Report& report) {
    QJsonArray clips;
    for (int i = 0; i < std::ssize(asset.clipLabels); ++i) {
        QJsonObject clip{
            {"index", i}, {"name", toJson(asset.clipLabels[i])}, {"duration", toJson(asset.clipDurations[i])}};
        report.text += formatted("{}  {:>3}  {:<36} {:7.3f} s", i == 0 ? "\nClips\n" : "", i, asset.clipLabels[i],
                                 asset.clipDurations[i]);
        if (asset.vat) {
            clip["frames"] = asset.vat->descriptor.clips[i].frames.count;
            report.text += formatted(" {:>6} frames", asset.vat->descriptor.clips[i].frames.count);
        }
        if (!asset.vat && asset.rig->clips[i].isCache()) {
            const std::ptrdiff_t samples = std::ssize(asset.rig->clips[i].sampleTimes);
            clip["samples"] = static_cast<qint64>(samples);
            report.text += formatted(" {:>6} samples of a cache", samples);
        }
        report.text += '\n';
        clips.append(clip);
    }
    report.json["clips"] = clips;
}

/// Returns the parts of a location that are set, by name.
QJsonObject describe(const RigLocation& location, const Asset& asset, float fps) {
    QJsonObject json;
    if (location.mesh >= 0) {
        json["mesh"] = toJson(asset.rig->meshes[location.mesh].name);
    }
    if (location.vertex >= 0) {
        json["vertex"] = location.vertex;
    }
    if (location.node >= 0) {
        json["joint"] = toJson(asset.rig->nodeLabels()[location.node]);
    }
    if (location.clip >= 0) {
        json["clip"] = toJson(asset.clipLabels[location.clip]);
        json["time"] = toJson(location.time);
        const float duration = asset.clipDurations[location.clip];
        json["frame"] =
            duration > 0 ? std::round(location.time / duration * static_cast<double>(frameCountFor(duration, fps) - 1))
                         : 0;
    }
    return json;
}

void listFindings(std::span<const Finding> findings, const SourceFiles& opened, Report& report) {
    QJsonArray all;
    report.text += findings.empty() ? "\nNo findings\n" : "\nFindings\n";
    for (const Finding& finding : findings) {
        QJsonObject json = describe(finding.location, opened.asset, opened.scene.bake.timelineFps());
        QStringList places;
        for (const char* key : {"mesh", "vertex", "joint", "clip", "frame"}) {
            if (json.contains(key)) {
                places << QString("%1 %2").arg(key, json[key].toVariant().toString());
            }
        }
        report.text += formatted("  {}: {}\n{}", finding.code, finding.message,
                                 places.empty() ? "" : "    at " + places.join(", ").toStdString() + '\n');
        json["code"] = toJson(finding.code);
        json["message"] = toJson(finding.message);
        all.append(json);
    }
    report.json["findings"] = all;
}

Result<Report> info(const InfoOptions& options, Host& /*host*/) {
    RK_TRY(opened, loadSource(options.sources.front(), options));
    const Rig& rig = *opened.asset.rig;
    const Box bounds = restBoundsOf(rig);
    const glm::vec3 size = bounds.size();
    Report report{{{"name", toJson(rig.name)},
                   {"kind", opened.asset.vat ? "bake" : "rig"},
                   {"vertices", qint64{rig.vertexCount()}},
                   {"triangles", qint64{rig.triangleCount()}},
                   {"bounds", QJsonObject{{"min", toJson(bounds.min)}, {"max", toJson(bounds.max)}}}},
                  formatted("{}: {}, {}, {}, {}, {}\nSize at rest: {:.4g} x {:.4g} x {:.4g} m\n", rig.name,
                            counted(std::ssize(rig.meshes), "mesh", "meshes"),
                            counted(rig.vertexCount(), "vertex", "vertices"), counted(rig.triangleCount(), "triangle"),
                            counted(std::ssize(rig.jointNodes()), "joint"),
                            counted(std::ssize(opened.asset.clipLabels), "clip"), size.x, size.y, size.z)};
    listMeshes(rig, report);
    listJoints(rig, report);
    listClips(opened.asset, report);
    RK_TRY(skinned, applySkinning(opened.asset.rig, opened.scene));
    RK_TRY(checked, checkRig(*skinned, consoleProgress("Checking")));
    std::vector<Finding> findings = rig.findings;
    findBrokenTextures(rig.textures, findings);
    std::ranges::copy(checked, std::back_inserter(findings));
    listFindings(findings, opened, report);
    report.code = options.strict && !findings.empty() ? ExitCode::Different : ExitCode::Done;
    return report;
}

} // namespace

Command infoCommand() {
    return makeCommand<InfoOptions>("info", "List a source's meshes, joints, clips and findings", addFlags, info);
}

} // namespace rigkiln
