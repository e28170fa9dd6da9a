#include "core/assets/formats/cache/obj_sequence.h"

#include "core/assets/formats/cache/obj_text.h"
#include "core/assets/formats/cache/polygon_cache.h"
#include "core/assets/formats/cache/streamed_file.h"
#include "core/assets/formats/finish.h"
#include "core/assets/formats/import.h"
#include "core/base/reject.h"
#include "core/base/text.h"

#include <QRegularExpression>

#include <numeric>

namespace rigkiln {
namespace {

/// Returns a rig that has only the materials of an OBJ and their textures. A fluid's first files may be empty, so the
/// middle one is taken.
Rig materialsOf(std::span<const Path> files) {
    const Path& file = files[files.size() / 2];
    if (!readFile(file).value_or(QByteArray()).contains("usemtl")) { // That spares starting Assimp.
        return {};
    }
    Result<Rig> whole = importRig(file);
    if (!whole) {
        return {};
    }
    return {.materials = std::move(whole->materials),
            .textures = std::move(whole->textures),
            .findings = {std::from_range,
                         std::views::filter(whole->findings, [](const Finding& own) { return own.location.mesh < 0; })},
            .files = std::move(whole->files)};
}

/// The samples' times, with a note of any numbers that are missing.
std::vector<float> sequenceTimes(const ObjSequence& sequence, Rig& rig) {
    const std::int64_t first = sequence.frames.begin()->first;
    const std::int64_t span = sequence.frames.rbegin()->first - first;
    if (span >= maxSamples) {
        reject("the numbers of its sequence span {} frames, and the limit is {}; --no-sequence reads it alone",
               grouped(span), grouped(maxSamples));
    }
    std::vector<float> times;
    std::int64_t step = 0;
    for (const std::int64_t number : std::views::keys(sequence.frames)) {
        times.push_back(static_cast<float>(static_cast<double>(number - first) / usualSourceFps));
        step = std::gcd(step, number - first);
    }
    for (const auto [before, after] : sequence.frames | std::views::keys | std::views::pairwise) {
        if (after - before != step) {
            rig.note("missing-frames",
                     formatted("the sequence lacks {}, from number {} on; the frames around a gap are played across it",
                               counted(span / step + 1 - std::ssize(times), "file"), before + step));
            break;
        }
    }
    return times;
}

} // namespace

std::optional<ObjSequence> findObjSequence(const Path& file) {
    static const QRegularExpression numbered(R"(^(.*?)(\d{1,15})(\D*\.obj)$)",
                                             QRegularExpression::CaseInsensitiveOption);
    const QRegularExpressionMatch own = numbered.match(toQString(file.filename()));
    if (!own.hasMatch()) {
        return std::nullopt;
    }
    const Path folder = absolutePath(file).parent_path();
    const QString name = (own.captured(1) + own.captured(3).chopped(4)).remove(QRegularExpression("^[-_. ]+|[-_. ]+$"));
    ObjSequence sequence{name.isEmpty() ? toText(folder.filename()) : name.toStdString(),
                         {{own.captured(2).toLongLong(), absolutePath(file)}}};
    for (const Path& other : listFolder(folder, false).files) {
        if (const QRegularExpressionMatch match = numbered.match(toQString(other.filename()));
            match.hasMatch() && match.captured(1) == own.captured(1) && match.captured(3) == own.captured(3)) {
            sequence.frames.try_emplace(match.captured(2).toLongLong(), other);
        }
    }
    const bool isSequence =
        sequence.frames.size() > 2 || sequence.frames.rbegin()->first == sequence.frames.begin()->first + 1;
    return isSequence ? std::optional(sequence) : std::nullopt;
}

Result<Rig> importObjSequence(const ObjSequence& sequence) {
    const std::vector files(std::from_range, std::views::values(sequence.frames));
    return guarded(files[0], [&] {
        Rig rig = materialsOf(files);
        rig.name = sequence.name;
        rig.nodes = {{.name = sequence.name}};
        rig.files.append_range(
            std::views::transform(files, [](const Path& file) { return toText(absolutePath(file)); }));
        const auto read = [files, names = namesOf(rig.materials)](int index, PolygonSeries::Wanted /*wanted*/) {
            const auto materialOf = [&](std::string_view name) {
                const auto found = std::ranges::find(names, name);
                return found == names.end() ? -1 : static_cast<int>(found - names.begin());
            };
            // A frame of a fluid may have nothing in it.
            const QByteArray text = fileSize(files[index]) == 0 ? QByteArray() : orReject(readFile(files[index]));
            try {
                return parseObj(text, materialOf);
            } catch (const Rejection& rejection) {
                reject("in {}, {}", toText(files[index].filename()), rejection.what());
            }
        };
        Clip clip{.name = sequence.name, .sampleTimes = sequenceTimes(sequence, rig), .lacksRate = true};
        addPolygonCache(rig, clip, 0, {sequence.name, toText(files[0]), clip.sampleTimes, read, onceOnly([files] {
                                           return digestOfFiles(files);
                                       })});
        if (rig.meshes.empty()) {
            reject("it holds no triangles");
        }
        if (files.size() > 1) {
            clip.duration = clip.sampleTimes.back();
            rig.clips.push_back(std::move(clip));
            rig.note(
                "sequence",
                formatted(
                    "{} to {} are read as one animation of {}; --no-sequence or the Rig panel reads one file alone",
                    toText(files.front().filename()), toText(files.back().filename()),
                    counted(std::ssize(files), "frame")));
        }
        finishRig(rig);
        return rig;
    });
}

} // namespace rigkiln
