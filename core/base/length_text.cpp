#include "core/base/length_text.h"

#include "core/base/format.h"

#include <algorithm>
#include <array>
#include <cmath>

namespace rigkiln {

std::string lengthText(double metres) {
    struct LengthUnit {
        const char* symbol;
        double metres;
    };
    constexpr std::array<LengthUnit, 4> lengthUnits{{{"km", 1000}, {"m", 1}, {"cm", 0.01}, {"mm", 0.001}}};
    constexpr double roundsToOne = 0.9995; // This keeps 0.9999 m from becoming "100 cm".
    const LengthUnit unit = *std::find_if(lengthUnits.begin(), lengthUnits.end() - 1, [&](const LengthUnit& own) {
        return std::abs(metres) >= roundsToOne * own.metres;
    });
    const double value = metres / unit.metres;
    const int decimals =
        std::isnormal(value) ? std::clamp(2 - static_cast<int>(std::floor(std::log10(std::abs(value)))), 0, 6) : 0;
    std::string number = formatted("{:.{}f}", value, decimals);
    if (decimals > 0) {
        number.erase(number.find_last_not_of('0') + 1);
        number.resize(number.size() - (number.back() == '.' ? 1 : 0));
    }
    return formatted("{} {}", number, unit.symbol);
}

} // namespace rigkiln
