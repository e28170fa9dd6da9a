#include "core/base/text.h"

#include <QLocale>
#include <QString>

#include <algorithm>
#include <cmath>
#include <map>

namespace rigkiln {

std::string grouped(std::int64_t number) {
    return QLocale(QLocale::English).toString(number).toStdString();
}

std::string counted(std::int64_t count, std::string_view noun, std::string_view plural) {
    if (count != 1 && !plural.empty()) {
        return formatted("{} {}", grouped(count), plural);
    }
    return formatted("{} {}{}", grouped(count), noun, count == 1 ? "" : "s");
}

std::string byteSize(std::int64_t bytes) {
    return QLocale(QLocale::English).formattedDataSize(bytes, 1).toStdString();
}

Result<int> findName(std::span<const std::string> names, const std::string& name, std::string_view noun) {
    if (const auto found = std::ranges::find(names, name); found != names.end()) {
        return static_cast<int>(found - names.begin());
    }
    if (names.empty()) {
        return fail("there is no {} named \"{}\", nor any other", noun, name);
    }
    constexpr std::size_t maxOffered = 8;
    std::vector<std::string> offers(names.begin(), names.end());
    std::ranges::stable_partition(offers, [start = QString::fromStdString(name).left(4)](const std::string& offer) {
        return QString::fromStdString(offer).contains(start, Qt::CaseInsensitive);
    });
    std::string list;
    for (const std::string& offer : std::span(offers).first(std::min(offers.size(), maxOffered))) {
        list += formatted("{}\"{}\"", list.empty() ? "" : ", ", offer);
    }
    if (offers.size() > maxOffered) {
        list += formatted(" and {} more", offers.size() - maxOffered);
    }
    return fail("there is no {} named \"{}\"; choose from {}", noun, name, list);
}

std::vector<std::string> uniqueLabels(std::vector<std::string> names, std::string_view noun) {
    std::map<std::string, int> uses;
    for (std::size_t i = 0; i < names.size(); ++i) {
        const std::string name = names[i].empty() ? formatted("{} {}", noun, i) : names[i];
        for (names[i] = name; ++uses[names[i]] > 1;) {
            names[i] = formatted("{} ({})", name, names[i] == name ? uses[name] : ++uses[name]);
        }
    }
    return names;
}

std::string millimetres(double length) {
    const double value = 1000 * length;
    const int decimals =
        value > 0 && std::isfinite(value) ? std::clamp(2 - static_cast<int>(std::floor(std::log10(value))), 0, 4) : 0;
    return formatted("{:.{}f} mm", value, decimals);
}

std::string fileNamePart(std::string name) {
    constexpr qsizetype longest = 48; // The limit is in characters, of up to four bytes each.
    name = QString::fromStdString(name).left(longest).toStdString();
    std::ranges::replace_if(
        name, [](char c) { return (c >= 0 && c <= ' ') || std::string_view(R"(/\:*?"<>|#%.)").contains(c); }, '_');
    return name;
}

std::string listed(std::span<const std::string> names, std::size_t maximum) {
    std::string text;
    for (const std::string& name : names.first(std::min(names.size(), maximum))) {
        text += formatted("{}\"{}\"", text.empty() ? "" : ", ", name);
    }
    return names.size() > maximum
               ? formatted("{} and {} more", text, grouped(std::ssize(names) - static_cast<std::int64_t>(maximum)))
               : text;
}

} // namespace rigkiln
