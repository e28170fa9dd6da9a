#include "app/cli/values.h"

#include <QRegularExpression>

namespace rigkiln {

template <class T>
Result<T> parseNumber(std::string_view flag, std::string_view text) {
    if (const std::size_t slash = text.find('/'); std::is_floating_point_v<T> && slash != std::string_view::npos) {
        RK_TRY(above, parseNumber<float>(flag, text.substr(0, slash)));
        RK_TRY(below, parseNumber<float>(flag, text.substr(slash + 1)));
        return static_cast<T>(above / below);
    }
    bool valid = false;
    const QByteArrayView digits(text);
    const T value =
        std::is_integral_v<T> ? static_cast<T>(digits.toInt(&valid)) : static_cast<T>(digits.toDouble(&valid));
    if (!valid) {
        return fail("{} cannot be \"{}\"; give {}", flag, text,
                    std::is_integral_v<T> ? "a whole number" : "a number, with a point for decimals");
    }
    return value;
}

template Result<int> parseNumber(std::string_view, std::string_view);
template Result<float> parseNumber(std::string_view, std::string_view);
template Result<double> parseNumber(std::string_view, std::string_view);

Result<SkinningChoice> parseSkinning(const std::string& text) {
    constexpr std::string_view blended = "blended:";
    if (text.starts_with(blended)) {
        RK_TRY(fraction, parseNumber<float>("the share of --skinning", text.substr(blended.size())));
        return SkinningChoice{SkinMethod::Blended, fraction};
    }
    RK_TRY(method, skinMethods.parse(text, "--skinning"));
    return SkinningChoice{method};
}

Result<int> parseSeed(const std::string& text) {
    const Result<int> seed = parseNumber<int>("--seed", text);
    return seed.value_or(0) < 0 ? fail("--seed cannot be below 0") : seed;
}

std::string parseSource(const std::string& text) {
    return text.empty() || text.starts_with(samplePrefix) ? text : toText(absolutePath(toPath(text)));
}
Extra parseExtra(const std::string& text) {
    const std::size_t split = isFile(toPath(text)) ? std::string::npos : text.rfind('#');
    const std::string source = text.substr(0, split);
    Extra extra{parseSource(source)};
    for (const QString& clip :
         QString::fromStdString(text.substr(source.size())).mid(1).split(',', Qt::SkipEmptyParts)) {
        extra.clips.push_back(clip.toStdString());
    }
    return extra;
}

Result<FrameSpan> parseFrames(const std::string& text) {
    const QRegularExpressionMatch match =
        QRegularExpression(R"(^(?:all|(\d{1,9})(?:-(\d{1,9}))?)(?::(\d{1,9}))?$)").match(QString::fromStdString(text));
    if (!match.hasMatch()) {
        return fail("--frames cannot be \"{}\"; give all, N or FIRST-LAST, and perhaps :STEP after it", text);
    }
    const auto part = [&](int group, int fallback) {
        return match.hasCaptured(group) ? match.captured(group).toInt() : fallback;
    };
    return FrameSpan{part(1, 0), part(2, part(1, -1)), part(3, 1)};
}

std::string toleranceNames() {
    std::string names;
    for (const ToleranceField& field : toleranceFields) {
        names.append(names.empty() ? "" : ", ").append(field.key);
    }
    return names;
}

Result<std::pair<float Tolerances::*, float>> parseTolerance(const std::string& text) {
    const std::size_t split = text.find('=');
    if (split == std::string::npos) {
        return fail("--tolerance cannot be \"{}\"; give NAME=VALUE, such as flip=0.02", text);
    }
    const std::span fields(toleranceFields);
    const auto field = std::ranges::find(fields, text.substr(0, split), &ToleranceField::key);
    if (field == fields.end()) {
        return fail("there is no tolerance named \"{}\"; choose from {}", text.substr(0, split), toleranceNames());
    }
    RK_TRY(value, parseNumber<float>("--tolerance", text.substr(split + 1)));
    return std::pair{field->value, value};
}

Result<glm::ivec2> parseSize(const std::string& text) {
    const QRegularExpressionMatch match = QRegularExpression(R"(^(\d+)[xX](\d+)$)").match(QString::fromStdString(text));
    const glm::ivec2 size(match.captured(1).toInt(), match.captured(2).toInt());
    if (std::min(size.x, size.y) < 1 || std::max(size.x, size.y) > maxPictureSize) {
        return fail("--size cannot be \"{}\"; give WxH, such as 1280x720, each from 1 to {}", text, maxPictureSize);
    }
    return size;
}

Result<float> parseLength(std::string_view flag, const std::string& text) {
    const QRegularExpressionMatch match =
        QRegularExpression(R"(^(.*?)\s*([uµμmc]?m)$)").match(QString::fromStdString(text).toLower());
    const std::map<QString, double> metres{{"um", 1e-6}, {"µm", 1e-6}, {"μm", 1e-6}, {"mm", 1e-3},
                                           {"cm", 1e-2}, {"m", 1},     {"", 0}};
    const auto length = static_cast<float>(match.captured(1).toDouble() * metres.at(match.captured(2)));
    if (!(length > 0 && std::isfinite(length))) {
        return fail("{} cannot be \"{}\"; give a length above 0 with its unit, um, mm, cm or m, such as 1mm", flag,
                    text);
    }
    return length;
}

Result<std::int64_t> parseByteSize(std::string_view flag, const std::string& text) {
    const QRegularExpressionMatch match =
        QRegularExpression(R"(^(.*?)\s*(?:([kmg])(i?))?b$)").match(QString::fromStdString(text).toLower());
    const auto power = static_cast<double>(match.hasCaptured(2) ? 1 + QString("kmg").indexOf(match.captured(2)) : 0);
    const double bytes = match.captured(1).toDouble() * std::pow(match.captured(3).isEmpty() ? 1000.0 : 1024.0, power);
    if (!(bytes >= 1 && bytes < 1e15)) {
        return fail(
            "{} cannot be \"{}\"; give a size above 0 with its unit, B, kB, MB, GB, KiB, MiB or GiB, such as 2MB", flag,
            text);
    }
    return std::llround(bytes);
}

Result<std::pair<std::string, bool>> parseClipSwitch(std::string_view flag, const std::string& text) {
    if (!text.ends_with("=on") && !text.ends_with("=off")) {
        return fail("{} cannot be \"{}\"; give CLIP=on or CLIP=off", flag, text);
    }
    return std::pair(text.substr(0, text.rfind('=')), text.ends_with("=on"));
}

Result<std::pair<std::string, ClipEvent>> parseEvent(std::string_view flag, const std::string& text) {
    const QRegularExpressionMatch match =
        QRegularExpression(R"(^(.+)=([^=]+)@(\d+\.?\d*|\.\d+)s?$)").match(QString::fromStdString(text));
    if (!match.hasMatch()) {
        return fail("{} cannot be \"{}\"; give CLIP=NAME@SECONDS, such as walk=footstep@0.25", flag, text);
    }
    return std::pair(match.captured(1).toStdString(),
                     ClipEvent{match.captured(2).toStdString(), match.captured(3).toFloat()});
}

Result<std::pair<std::string, FrameSpan>> parseRange(const std::string& text) {
    const std::size_t split = text.rfind('=');
    const QRegularExpressionMatch match =
        QRegularExpression(R"(^(\d{1,9})-(\d{1,9})$)").match(QString::fromStdString(text.substr(split + 1)));
    if (!match.hasMatch() || match.captured(1).toInt() > match.captured(2).toInt()) {
        return fail("--range cannot be \"{}\"; give FIRST-LAST or CLIP=FIRST-LAST, in frames from 0", text);
    }
    return std::pair(split == std::string::npos ? "" : text.substr(0, split),
                     FrameSpan{match.captured(1).toInt(), match.captured(2).toInt()});
}

Result<ClipCut> parseCut(const std::string& text) {
    const QRegularExpressionMatch match =
        QRegularExpression(R"(^([^=]+)=(?:(.+):)?(\d{1,9})-(\d{1,9})$)").match(QString::fromStdString(text));
    if (!match.hasMatch()) {
        return fail("--cut cannot be \"{}\"; give a name and its first and last frame, such as wave=0-47", text);
    }
    return ClipCut{match.captured(1).toStdString(), match.captured(2).toStdString(), match.captured(3).toInt(),
                   match.captured(4).toInt()};
}
Result<Shard> parseShard(const std::string& text) {
    const QRegularExpressionMatch match =
        QRegularExpression(R"(^(\d{1,9})/(\d{1,9})$)").match(QString::fromStdString(text));
    const Shard shard{match.captured(1).toInt(), match.captured(2).toInt()};
    if (shard.count < 1 || shard.index > shard.count) {
        return fail("--shard cannot be \"{}\"; give I/N, with I from 1 to N or from 0 to N-1", text);
    }
    return shard;
}

Result<glm::vec3> parseVector(std::string_view flag, const std::string& text) {
    const QStringList parts = QString::fromStdString(text).split(',');
    if (parts.size() != 3) {
        return fail("{} cannot be \"{}\"; give three numbers as X,Y,Z", flag, text);
    }
    glm::vec3 vector;
    for (int axis = 0; axis < 3; ++axis) {
        RK_TRY(number, parseNumber<float>(formatted("a number of {}", flag), parts[axis].toStdString()));
        vector[axis] = number;
    }
    return vector;
}

Result<std::pair<std::string, glm::vec3>> parseTurn(const std::string& text) {
    const std::size_t split = text.rfind('=');
    if (split == std::string::npos || std::ranges::count(text.substr(split), ',') != 2) {
        return fail("--turn cannot be \"{}\"; give JOINT=X,Y,Z in degrees, such as head=0,45,0", text);
    }
    RK_TRY(degrees, parseVector("--turn", text.substr(split + 1)));
    return std::pair(text.substr(0, split), degrees);
}

Result<std::pair<std::string, float>> parseMorph(const std::string& text) {
    const std::size_t split = text.rfind('=');
    if (split == std::string::npos) {
        return fail("--morph cannot be \"{}\"; give NAME=WEIGHT, such as smile=0.5", text);
    }
    RK_TRY(weight, parseNumber<float>("the weight of --morph", text.substr(split + 1)));
    return std::pair(text.substr(0, split), weight);
}

} // namespace rigkiln
