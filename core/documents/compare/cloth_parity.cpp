#include "core/documents/compare/cloth_parity.h"

namespace rigkiln {
namespace {

ClothParity::Distance distanceBetween(std::span<const glm::vec3> a, std::span<const glm::vec3> b) {
    ClothParity::Distance distance;
    double squares = 0;
    for (std::size_t i = 0; i < a.size(); ++i) {
        const float apart = glm::distance(a[i], b[i]);
        if (!(apart <= distance.worst)) {
            distance.worst = std::isnan(apart) ? unlimited : apart;
            distance.particle = i;
        }
        squares += double{apart} * apart;
    }
    distance.rms = static_cast<float>(std::sqrt(squares / static_cast<double>(a.size())));
    return distance;
}

void nudge(ClothSolver& solver, int frame) {
    ClothState state = solver.state();
    for (std::size_t i = 0; i < state.size() / 3; ++i) {
        const float sign = (i + frame) % 2 == 0 ? 1 : -1;
        state[i].x += state[i].w > 0 ? sign * 1e-7f : 0;
    }
    solver.restore(state);
}

/// The sample with the greatest `measure`, once `outliers` others are set aside.
const ClothParity::Sample& worstButFor(int outliers, std::span<const ClothParity::Sample> samples,
                                       const auto& measure) {
    std::vector order(std::from_range, std::views::iota(std::size_t{0}, samples.size()));
    std::ranges::stable_sort(order, std::greater(), [&](std::size_t i) { return measure(samples[i]); });
    return samples[order[outliers]];
}
/// Maps a distance onto the plot's logarithmic scale, from 0 at 1e-8 to 1 at 1.
float onScale(float distance) {
    return glm::clamp(std::log10(std::max(distance, 1e-8f)) / 8 + 1, 0.0f, 1.0f);
}

} // namespace

/// A run with the plain solver, which is also nudged by 1e-7 each frame, and its distances from the CPU's own.
class ClothControl {
public:
    explicit ClothControl(std::shared_ptr<ClothTrack> track)
        : track_(std::move(track)), solver_(track_->cloth().garments, CpuClothSolver::Kernel::Plain),
          player_(track_->run(), solver_) {}

    [[nodiscard]] const ClothRun& run() const { return track_->run(); }
    /// Returns a distance for every `interval` frames, up to `time` in seconds and at least through the sampled
    /// frames.
    std::span<const ClothParity::Distance> distancesUpTo(double time) {
        const double seconds = track_->run().frameSeconds();
        const auto wanted = static_cast<std::size_t>(
            std::ceil(std::max<double>(time / seconds, ClothParity::frames) / ClothParity::interval));
        for (; distances_.size() < wanted; frame_ += run().guide ? ClothParity::interval : 1) {
            const std::vector<glm::vec3> nudged = player_.particlesAt(frame_ * seconds);
            nudge(solver_, frame_);
            if (frame_ > 0 && frame_ % ClothParity::interval == 0) {
                distances_.push_back(distanceBetween(track_->particlesAt(frame_ * seconds), nudged));
            }
        }
        return std::span(distances_).first(wanted);
    }

private:
    std::shared_ptr<ClothTrack> track_;
    CpuClothSolver solver_;
    ClothPlayer player_;
    int frame_ = 0;
    std::vector<ClothParity::Distance> distances_;
};

float ClothParity::limitAt(double time) const {
    if (control->run().guide) {
        return std::max(limitOf(samples[0]),
                        allowedInOneFrame * boundsOf(control->run().cloth->attachments[0].rest).diagonal());
    }
    return std::max(calm,
                    allowedOverControl * std::ranges::max(control->distancesUpTo(time), {}, &Distance::worst).worst);
}

float ClothParity::limitOf(const Sample& sample) const {
    if (control->run().guide) {
        return std::max(calm, allowedOverControl * worstButFor(allowedOutliers, samples, [](const Sample& own) {
                                                       return own.control.worst;
                                                   }).control.worst);
    }
    float early = calm;
    for (const Sample& other : samples) {
        early = std::max(early, other.frame <= sample.frame + 2 * interval ? other.control.worst : 0);
    }
    return std::min(limitAt(0), allowedOverEarlyControl * early);
}

const ClothParity::Sample& ClothParity::tightest() const {
    return worstButFor(control->run().guide ? allowedOutliers : 0, samples,
                       [this](const Sample& sample) { return sample.device.worst / limitOf(sample); });
}

float ClothParity::worst(Distance Sample::* which) const {
    float maximum = 0;
    for (const Sample& sample : samples) {
        maximum = std::max(maximum, (sample.*which).worst);
    }
    return maximum;
}

std::shared_ptr<ClothTrack> guidedBy(const std::shared_ptr<ClothTrack>& guide) {
    ClothRun run = guide->run();
    run.guide = guide;
    return std::make_shared<ClothTrack>(run);
}

bool isChaotic(const std::shared_ptr<ClothTrack>& track) {
    ClothParity parity{.control = std::make_shared<ClothControl>(track)};
    for (const ClothParity::Distance& control : parity.control->distancesUpTo(0)) {
        parity.samples.push_back({static_cast<int>(parity.samples.size() + 1) * ClothParity::interval, {}, control});
    }
    // A comparison gives up at a quarter of the size. This is less, since another processor's control differs.
    return parity.limitOf(parity.samples[0]) > boundsOf(track->particlesAt(0)).diagonal() / 20;
}

Result<ClothParity> measureClothParity(Frame frame, CaptureSource& reference, CaptureSource& subject) {
    ClothParity parity{.control = std::make_shared<ClothControl>(frame.cloth().track)};
    int index = 0;
    for (const ClothParity::Distance& control : parity.control->distancesUpTo(0)) {
        index += ClothParity::interval;
        frame.cloth().time = index * frame.cloth().track->run().frameSeconds();
        RK_TRY(expected, reference.particles(frame));
        RK_TRY(actual, subject.particles(frame));
        parity.samples.push_back({index, distanceBetween(expected, actual), control});
    }
    return parity;
}

QByteArray plotAsSvg(const ClothParity& parity) {
    const auto x = [](int frame) { return 80 + 4 * frame; };
    const auto y = [](float distance) { return 360 - 320 * onScale(distance); };
    std::string svg =
        R"(<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 720 400" font-family="sans-serif" font-size="12">)"
        R"(<rect width="720" height="400" fill="white"/><text x="80" y="22">Distance from the reference's cloth, worst and RMS (dashed), by frame</text>)";
    const auto out = std::back_inserter(svg);
    for (int decade = -5; decade <= 3; ++decade) {
        const float millimetres = std::pow(10.0f, static_cast<float>(decade));
        std::format_to(out,
                       R"(<path d="M80 {0}H680" stroke="#ddd"/><text x="74" y="{0}" text-anchor="end">{1:g} mm</text>)",
                       y(millimetres / 1000), millimetres);
    }
    for (int frame = 0; frame <= ClothParity::frames; frame += 30) {
        std::format_to(out, R"(<text x="{}" y="380" text-anchor="middle">{}</text>)", x(frame), frame);
    }
    using Sample = ClothParity::Sample;
    for (const auto& [name, which, colour, left] :
         {std::tuple{"device", &Sample::device, "#e2632a", 560}, {"control", &Sample::control, "#3870b8", 630}}) {
        std::format_to(out, R"(<text x="{}" y="22" fill="{}">{}</text>)", left, colour, name);
        for (const bool rms : {false, true}) {
            std::format_to(out, R"(<polyline fill="none" stroke="{}" stroke-width="2" stroke-dasharray="{}" points=")",
                           colour, rms ? "4" : "none");
            for (const Sample& sample : parity.samples) {
                std::format_to(out, "{},{:.1f} ", x(sample.frame),
                               y(rms ? (sample.*which).rms : (sample.*which).worst));
            }
            svg += R"("/>)";
        }
    }
    return QByteArray::fromStdString(svg + "</svg>\n");
}

std::string plotAsText(const ClothParity& parity) {
    constexpr std::size_t columns = 41;
    std::string text = "  frame  device mm  control mm  0.00001 mm to 1 m: d device, c control\n";
    for (const ClothParity::Sample& sample : parity.samples) {
        std::string line(columns, '.');
        line[std::lround(onScale(sample.control.worst) * (columns - 1))] = 'c';
        line[std::lround(onScale(sample.device.worst) * (columns - 1))] = 'd';
        text += formatted("  {:>5} {:>10.5f} {:>11.5f}  {}\n", sample.frame, 1000 * sample.device.worst,
                          1000 * sample.control.worst, line);
    }
    return text;
}

} // namespace rigkiln
