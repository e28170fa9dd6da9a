#include "core/assets/retarget/match.h"

#include "app/cli/command.h"
#include "app/cli/loading.h"
#include "core/assets/formats/import.h"

namespace rigkiln {

namespace {

struct MatchOptions : CommonFlags, SceneFlags {
    std::string clipFile;
    std::string output;
};

void addFlags(Flags& flags, MatchOptions& options) {
    flags
        .once("SOURCE", "TEXT", "A rig file, a project (.rigkiln) or sample:NAME",
              [&options](const std::string& text) {
                  options.sources = {text};
                  return Result<>();
              })
        .required();
    flags.text("CLIPS", "TEXT", "The animation file to match to the rig", options.clipFile).required();
    flags.text("--bone-map", "FILE", "A bone map whose pairs of joints override the automatic ones", options.boneMap);
    flags.text("-o,--output", "FILE.json", "Write the match as a bone map, to edit", options.output);
    options.addReplace(flags);
}

Result<> writeMap(const BoneMap& map, const MatchOptions& options, const Asset& asset, const Rig& donor) {
    const Path file = toPath(options.output);
    WritePolicy policy = writePolicy(options, asset.inputs);
    for (const std::string& input : donor.files) {
        policy.inputs.add(toPath(input));
    }
    RK_CHECK(policy.inputs.checkNotAmong(file));
    if (isPresent(file) && !options.replace) {
        return fail("{} exists, and may hold your corrections; give --replace to write over it", options.output);
    }
    return writeBoneMapFile(map, file);
}

Result<Report> match(const MatchOptions& options, Host& /*host*/) {
    RK_TRY(opened, loadSource(options.sources.front(), options));
    const Path clipFile = absolutePath(toPath(options.clipFile));
    RK_TRY(donor, importRigOrClips(clipFile));
    RK_TRY(corrections,
           options.boneMap.empty() ? opened.scene.boneMapOf(clipFile) : readBoneMapFile(toPath(options.boneMap)));
    RK_TRY(found, matchSkeletons(*opened.asset.rig, donor, corrections));
    const BoneMap map = found.asBoneMap();
    if (!options.output.empty()) {
        RK_CHECK(writeMap(map, options, opened.asset, donor));
    }
    const char* retargeted = found.isHumanoid ? "humanoid" : "other";
    Report report{{{"kind", found.isSame ? "same" : retargeted},
                   {"bones", toJson(map)},
                   {"doubts", toJsonArray(found.doubts, QString::fromStdString)}},
                  found.summary() + ".\n"};
    for (const std::string& label : opened.asset.rig->nodeLabels()) {
        if (const auto pair = map.find(label); pair != map.end()) {
            report.text +=
                formatted("  {:<28} {}\n", label, pair->second.empty() ? "not driven" : "from " + pair->second);
        }
    }
    for (const std::string& doubt : found.doubts) {
        warn(doubt);
    }
    return report;
}

} // namespace

Command matchCommand() {
    return makeCommand<MatchOptions>("match", "Show how an animation file's joints are paired with a rig's", addFlags,
                                     match);
}

} // namespace rigkiln
