#include "core/documents/project/place_csv.h"

#include "core/base/reject.h"
#include "core/base/text.h"
#include "core/playback/crowd/settings.h"

#include <QRegularExpression>
#include <QStringDecoder>

#include <numeric>

namespace rigkiln {

namespace {

constexpr std::int64_t maxListBytes = 256 << 20;

/// Reads the records of delimited text (RFC 4180), one at a time. A copy reads ahead without moving the original.
class RecordReader {
public:
    explicit RecordReader(QStringView text) : rest_(text) {}

    [[nodiscard]] bool atEnd() const { return rest_.empty(); }
    /// The line at which the last record started, counted from 1.
    [[nodiscard]] int line() const { return line_; }

    /// Returns the next record's cells, trimmed, without the empty ones at its end.
    QStringList next(QChar delimiter) {
        constexpr int maxCells = 16'384; // A spreadsheet has no more columns.
        line_ = linesPassed_ + 1;
        QStringList cells{QString()};
        bool quoted = false;
        while (!rest_.empty()) {
            const QChar c = take();
            if (c == '\n' && !quoted) {
                break;
            }
            if (c == '"' && quoted && rest_.startsWith('"')) {
                cells.back().append(take());
            } else if (c == '"' && (quoted || cells.back().trimmed().isEmpty())) {
                quoted = !quoted;
            } else if (c != delimiter || quoted) {
                cells.back().append(c);
            } else if (cells.size() < maxCells && (c != ' ' || !cells.back().isEmpty())) {
                cells.emplace_back();
            }
        }
        if (quoted) {
            reject("line {} opens a quotation mark that is never closed", line_);
        }
        std::ranges::transform(cells, cells.begin(), [](const QString& cell) { return cell.trimmed(); });
        while (!cells.empty() && cells.back().isEmpty()) {
            cells.pop_back();
        }
        return cells;
    }

private:
    /// Takes a character, and any kind of line break as one '\n'.
    QChar take() {
        const QChar c = rest_.front();
        rest_.slice(rest_.startsWith(u"\r\n") ? 2 : 1);
        const bool breaks = c == '\r' || c == '\n';
        linesPassed_ += breaks ? 1 : 0;
        return breaks ? QChar('\n') : c;
    }

    QStringView rest_;
    int line_ = 0;
    int linesPassed_ = 0;
};

class PlaceParser {
public:
    PlaceParser(QStringView text, int maxRows) : reader_(text), maxRows_(maxRows) {}

    PlaceList parse() && {
        findStart();
        while (!reader_.atEnd()) {
            cells_ = reader_.next(delimiter_);
            // A comment has a space after its mark, where a colour or a spreadsheet's "#REF!" has none.
            if (!cells_.empty() && cells_[0] != "#" && !cells_[0].startsWith("# ")) {
                addRow();
            }
        }
        if (list_.places.empty()) {
            reject("it has no rows under its header");
        }
        return std::move(list_);
    }

private:
    /// A list without a header has its columns in this order.
    enum Column { X, Y, Z, Heading, Scale, Group, Clip, Colour, Phase, ColumnCount };

    static std::optional<double> numberIn(QString cell) {
        bool valid = false;
        const double value = cell.replace(',', '.').replace(u'\u2212', '-').toDouble(&valid);
        return valid ? std::optional(value) : std::nullopt;
    }

    /// Takes the columns from a row if it names both x and z.
    bool readHeader(const QStringList& cells) {
        static const std::array<QStringList, ColumnCount> names{{{"x"},
                                                                 {"y"},
                                                                 {"z"},
                                                                 {"heading", "yaw"},
                                                                 {"scale", "size"},
                                                                 {"group", "team"},
                                                                 {"clip", "animation"},
                                                                 {"colour", "color", "tint"},
                                                                 {"phase"}}};
        static const QRegularExpression title(
            R"(^#?\s*(?:(?:position|pos|p)[ ._]?(?=[xyz]))?(\w+)\s*(?:[(\[](.*)[)\]])?$)");
        std::string fault;
        std::vector<std::string> ignored;
        columns_.fill(-1);
        for (int i = 0; i < cells.size(); ++i) {
            const QRegularExpressionMatch match = title.match(cells[i].toLower());
            const auto column =
                std::ranges::find_if(names, [&](const QStringList& own) { return own.contains(match.captured(1)); }) -
                names.begin();
            if (column == ColumnCount) {
                ignored.insert(ignored.end(), cells[i].isEmpty() ? 0 : 1, cells[i].toStdString());
            } else if (std::exchange(columns_[column], i) >= 0) {
                fault = formatted("two columns are the {}", names[column][0].toStdString());
            } else if (column <= Heading && !QStringList{"", "m", "deg", "degrees", "°"}.contains(match.captured(2))) {
                fault = formatted("the column \"{}\" must be in metres or degrees; convert it", cells[i].toStdString());
            }
        }
        const bool isHeader = columns_[X] >= 0 && columns_[Z] >= 0;
        if (isHeader && !fault.empty()) {
            reject("{}", fault);
        }
        list_.ignoredColumns = isHeader ? ignored : std::vector<std::string>();
        return isHeader;
    }

    /// Finds the delimiter, and passes over any titles and the header.
    void findStart() {
        constexpr int maxTitles = 100;
        for (int row = 0; row < maxTitles && !reader_.atEnd(); ++row) {
            for (const char delimiter : {';', '\t', ',', ' '}) {
                RecordReader ahead = reader_;
                const QStringList cells = ahead.next(delimiter_ = QChar(delimiter));
                width_ = static_cast<int>(cells.size());
                if (readHeader(cells)) {
                    reader_ = ahead;
                    return;
                }
                if (width_ > 1 && numberIn(cells[0]) && numberIn(cells[1])) {
                    std::ranges::iota(columns_, 0);
                    columns_[Y] = width_ == 2 ? -1 : Y;
                    columns_[Z] = width_ == 2 ? 1 : Z;
                    width_ = width_ == 2 ? 2 : ColumnCount;
                    return;
                }
            }
            reader_.next(',');
        }
        reject("no row names the columns x and z, or starts with numbers; y is up, so a plan's two axes are x and z");
    }

    [[nodiscard]] QString cell(Column column) const { return cells_.value(columns_[column]); }

    std::optional<float> number(Column column, std::string_view name, float minimum, float maximum) {
        const QString text = cell(column);
        if (text.isEmpty()) {
            return std::nullopt;
        }
        const std::optional<double> value = numberIn(text);
        if (!value || !(static_cast<float>(*value) >= minimum && static_cast<float>(*value) <= maximum)) {
            reject("line {}: {} is \"{}\"; give a number from {} to {}, without thousands separators", reader_.line(),
                   name, text.left(40).toStdString(), minimum, maximum);
        }
        hasCommas_ |= text.contains(',');
        hasPoints_ |= text.contains('.');
        if (hasCommas_ && hasPoints_) {
            reject("line {}: {} is \"{}\", and other numbers have another decimal mark; save it without thousands "
                   "separators",
                   reader_.line(), name, text.toStdString());
        }
        return static_cast<float>(*value);
    }

    /// The index of a cell's text among `names`, to which it is added if it is new; -1 for an empty cell.
    int nameIn(Column column, std::vector<std::string>& names) const {
        constexpr int maxNames = CrowdSettings::maxCharacters * CrowdSettings::maxClips;
        const std::string name = cell(column).toStdString();
        const auto index = static_cast<int>(std::ranges::find(names, name) - names.begin());
        if (index == maxNames) {
            reject("line {}: there are more than {} different groups or clips", reader_.line(), maxNames);
        }
        names.insert(names.end(), !name.empty() && index == std::ssize(names) ? 1 : 0, name);
        return name.empty() ? -1 : index;
    }

    void addRow() {
        if (std::ssize(list_.places) == maxRows_) {
            reject("it has more than {} rows, which is the most", grouped(maxRows_));
        }
        if (cells_.size() > width_) {
            reject("line {} has {} cells for {} columns; with decimal commas, put semicolons between cells",
                   reader_.line(), cells_.size(), width_);
        }
        constexpr float far = CrowdSettings::maxCoordinate;
        const std::array position{number(X, "x", -far, far), number(Y, "y", -far, far), number(Z, "z", -far, far)};
        if (!position[0] || !position[2]) {
            reject("line {} has no {}", reader_.line(), position[0] ? "z" : "x");
        }
        ListedPlace place{.position = {*position[0], position[1].value_or(0), *position[2]},
                          .hasHeight = position[1].has_value(),
                          .heading = number(Heading, "the heading", -3600, 3600),
                          .scale = number(Scale, "the scale", 0.01f, 100).value_or(1),
                          .phase = number(Phase, "the phase", 0, 1),
                          .group = nameIn(Group, list_.groups),
                          .clip = nameIn(Clip, list_.clips)};
        if (!cell(Colour).isEmpty()) {
            const Result<glm::u8vec3> colour = parseColour(cell(Colour).toStdString());
            if (!colour) {
                reject("line {}: {}", reader_.line(), colour.error().message);
            }
            place.colour = *colour;
        }
        list_.places.push_back(place);
    }

    RecordReader reader_;
    int maxRows_;
    QChar delimiter_;
    int width_ = 0;
    std::array<int, ColumnCount> columns_{}; ///< The cell of each column, or -1.
    QStringList cells_;
    bool hasCommas_ = false;
    bool hasPoints_ = false;
    PlaceList list_;
};

} // namespace

Result<PlaceList> parsePlaces(const QByteArray& bytes, const Path& file, int maxRows) {
    const QString text =
        QStringDecoder(QStringConverter::encodingForData(bytes).value_or(QStringConverter::Utf8))(bytes);
    return guarded(file, [&] { return PlaceParser(text, maxRows).parse(); });
}

Result<PlaceList> readPlaces(const Path& file, int maxRows) {
    if (const std::int64_t size = fileSize(file).value_or(0); size > maxListBytes) {
        return fail("{}: it is {}, and a list of places may be {}", toText(file), byteSize(size),
                    byteSize(maxListBytes));
    }
    RK_TRY(bytes, readFile(file));
    return parsePlaces(bytes, file, maxRows);
}

Result<std::vector<glm::vec3>> readPath(const Path& file) {
    RK_TRY(list, readPlaces(file, CrowdSettings::maxPathPoints));
    return std::vector(std::from_range, list.places | std::views::transform(&ListedPlace::position));
}

Result<std::vector<glm::vec3>> parsePoints(std::string_view text) {
    std::vector<glm::vec3> points;
    for (const QString& point :
         QString::fromUtf8(text).split(QRegularExpression(R"(\s*[;\n]\s*)"), Qt::SkipEmptyParts)) {
        std::vector<float> values;
        bool valid = true;
        for (const QString& part : point.split(',')) {
            values.push_back(valid ? part.toFloat(&valid) : 0);
        }
        if (!valid || values.size() < 2 || values.size() > 3) {
            return fail("\"{}\" is not a point; give X,Y,Z or X,Z, with a semicolon between points",
                        point.toStdString());
        }
        points.emplace_back(values[0], values.size() == 3 ? values[1] : 0, values.back());
    }
    return points;
}

std::string pointsText(std::span<const glm::vec3> points) {
    std::string text;
    for (const glm::vec3& point : points) {
        text += formatted("{}{}, {}, {}", text.empty() ? "" : "; ", point.x, point.y, point.z);
    }
    return text;
}

} // namespace rigkiln
