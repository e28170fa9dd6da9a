#include "app/cli/command.h"
#include "core/base/json.h"
#include "core/base/text.h"
#include "core/documents/project/links.h"
#include "core/documents/project/project.h"

namespace rigkiln {

namespace {

struct RelinkOptions : CommonFlags {
    std::string project;
    std::vector<std::string> searched;
    std::vector<std::string> maps;
    bool dryRun = false;
};

void addFlags(Flags& flags, RelinkOptions& options) {
    flags.text("PROJECT", "TEXT", "The project (.rigkiln) to mend; it is saved in place", options.project).required();
    flags.texts("--search", "DIR",
                "Look for the missing files in and under this folder; may be repeated. With neither --search nor "
                "--map, the project's own folder is searched",
                options.searched);
    flags.texts("--map", "OLD=NEW", "Replace the file or folder OLD with NEW in the project's paths; may be repeated",
                options.maps);
    flags.toggle("--dry-run", "Say what would change, and save nothing", options.dryRun);
}

/// The absolute path, without a slash at its end.
Path wholePath(const Path& path) {
    const Path whole = absolutePath(path);
    return whole.has_filename() ? whole : whole.parent_path();
}

/// OLD may be given from the current folder, or as the project's file has it.
Result<std::vector<Relinked>> applyMap(const std::string& map, const Path& projectFolder, Scene& scene) {
    const std::size_t split = map.find('=');
    if (split == std::string::npos || split == 0 || split + 1 == map.size()) {
        return fail("--map cannot be \"{}\"; give OLD=NEW, such as /old/art=/new/art", map);
    }
    const Path from = toPath(map.substr(0, split));
    for (const Path& meant : {from, projectFolder / from}) {
        RK_TRY(changes, remapLinks(scene, wholePath(meant), wholePath(toPath(map.substr(split + 1)))));
        if (!changes.empty()) {
            return std::move(changes);
        }
    }
    return fail("--map: the project uses nothing in {}", toText(from));
}

Report describeRelinking(const RelinkOutcome& outcome, std::span<const Path> missing) {
    Report report{.code = missing.empty() ? ExitCode::Done : ExitCode::Different};
    report.json["relinked"] = toJsonArray(outcome.relinked, [&](const Relinked& change) {
        report.text += formatted("  {} -> {}\n", toText(change.from), toText(change.to));
        return QJsonObject{{"from", toQString(change.from)}, {"to", toQString(change.to)}};
    });
    report.json["missing"] = toJsonArray(missing, [&](const Path& file) {
        const std::vector<Path> fits =
            outcome.ambiguous.contains(file) ? outcome.ambiguous.at(file) : std::vector<Path>();
        report.text += formatted("  {} is missing{}\n", toText(file), fits.empty() ? "" : "; choose with --map from:");
        for (const Path& fit : fits) {
            report.text += formatted("    {}\n", toText(fit));
        }
        return QJsonObject{{"path", toQString(file)}, {"candidates", toJsonArray(fits, toQString)}};
    });
    return report;
}

Result<Report> relinkProject(const RelinkOptions& options, Host& /*host*/) {
    const Path file = toPath(options.project);
    if (!isProject(file)) {
        return fail("{}: relink takes a project, whose name ends in {}", options.project, projectExtension);
    }
    RK_TRY(scene, readProject(file));
    const Path projectFolder = absolutePath(file).parent_path();
    std::vector<Path> folders;
    for (const std::string& folder : options.searched) {
        if (!isFolder(folders.emplace_back(toPath(folder)))) {
            return fail("{}: there is no such folder to search", folder);
        }
    }
    if (options.searched.empty() && options.maps.empty()) {
        folders.push_back(projectFolder);
    }

    std::vector<Relinked> mapped;
    for (const std::string& map : options.maps) {
        RK_TRY(changes, applyMap(map, projectFolder, scene));
        mapped.append_range(changes);
    }
    const Progress progress = consoleProgress("Searching");
    RelinkOutcome outcome = relinkUnder(scene, folders, SearchDepth::Everything, progress);
    RK_CHECK(carryOn(progress));
    outcome.relinked.insert_range(outcome.relinked.begin(), mapped);

    const bool saves = !outcome.relinked.empty() && !options.dryRun;
    if (saves) {
        RK_CHECK(writeProject(scene, file));
    }
    const std::vector<Path> missing = missingFiles(scene);
    Report report = describeRelinking(outcome, missing);
    report.json["saved"] = saves;
    report.text += formatted("{}: {} {}, {} missing\n", options.project, counted(std::ssize(outcome.relinked), "path"),
                             options.dryRun ? "would be changed" : "changed", counted(std::ssize(missing), "file"));
    return report;
}

} // namespace

Command relinkCommand() {
    return makeCommand<RelinkOptions>("relink", "Point a project at files that have moved", addFlags, relinkProject);
}

} // namespace rigkiln
