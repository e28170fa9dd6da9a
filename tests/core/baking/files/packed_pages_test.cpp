#include "core/assets/image/png.h"
#include "core/baking/verify/verify.h"
#include "core/base/srgb.h"
#include "core/base/views.h"
#include "tests/support/bakes.h"
#include "tests/support/rigs.h"
#include "tests/support/suite.h"

using namespace rigkiln;
using namespace rigkiln::test;

/// A compact bake's texture holds addresses, so a changed one must be found out before anything follows them.
class PackedPagesTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Result<StoredBake> openWith(std::span<const std::uint32_t> words) const {
        std::ignore = scratch_.write("random_data_0.png", encodeDataPng(words, sound_.descriptor.layout.width));
        return StoredBake::open(scratch_ / "random_vat.json");
    }

    Scratch scratch_;
    Rig rig_ = randomRig(1, {.meshes = 1, .vertices = 12, .joints = 3, .method = 3});
    Vat sound_ = bakeAndOpen(rig_, {.mode = "compact", .budget = {0.1f}}, scratch_.path()).value();

private Q_SLOTS:
    void whatWasDoneToTheTextureIsNamed() {
        const auto faultAfter = [&](const auto& change) {
            std::vector<std::uint32_t> words = sound_.words;
            change(words);
            const Verification found = verifyBake(openWith(words).value(), {&rig_}).value();
            return found.faults.empty() ? "none" : std::string(found.faults[0].code);
        };
        const auto eachByte = [](auto change) {
            return [change](std::vector<std::uint32_t>& words) {
                for (std::uint32_t& word : words) {
                    word = std::bit_cast<std::uint32_t>(change(std::bit_cast<glm::u8vec4>(word)));
                }
            };
        };
        QCOMPARE(faultAfter([](auto&) {}), "none");
        QCOMPARE(faultAfter([&](std::vector<std::uint32_t>& words) {
                     const int width = sound_.descriptor.layout.width;
                     words =
                         std::vector(std::from_range, chunks(words, width) | std::views::reverse | std::views::join);
                 }),
                 "rows-flipped");
        QCOMPARE(faultAfter(eachByte([](glm::u8vec4 texel) {
                     const auto bent = [](std::uint8_t byte) {
                         return toByte(srgbToLinear(static_cast<float>(byte) / 255));
                     };
                     return glm::u8vec4(bent(texel.r), bent(texel.g), bent(texel.b), texel.a);
                 })),
                 "srgb");
        QCOMPARE(
            faultAfter(eachByte([](glm::u8vec4 texel) { return glm::u8vec4(texel.b, texel.g, texel.r, texel.a); })),
            "axes-swapped");
        QCOMPARE(faultAfter(eachByte([](glm::u8vec4 texel) { return glm::u8vec4(texel.r, texel.g, texel.b, 255); })),
                 "precision-lost");
        QCOMPARE(
            faultAfter([&](std::vector<std::uint32_t>& words) { words[sound_.valuesIn(3).first + 2] ^= 0x2008'0200; }),
            "differs-from-rig");
    }

    void aRigThatDiffersOnlyBetweenTheFramesIsFoundOut() {
        Rig rig = squareRig();
        rig.clips = {{"slide", 1, {{.times = {0, 0.5f, 1}, .values = {0, 0, 0, 1, 0, 0, 2, 0, 0}}}}};
        const Scratch scratch;
        REQUIRE(written, bakeToFolder(rig, {.mode = "compact"}, scratch.path()));
        QCOMPARE(written.manifest.descriptor.frameCount(), 2);
        rig.clips[0].channels[0].values[4] = 0.01f;
        QCOMPARE(verifyBake(StoredBake::open(written.manifestFile).value(), {&rig}).value().faults.at(0).code,
                 "differs-from-rig");
    }

    void noChangedWordLeadsPlaybackAstray() {
        Random random(1);
        const int rounds = 3 * qEnvironmentVariableIntegerValue("RIGKILN_FUZZ_ROUNDS").value_or(200) & INT_MAX;
        int refused = 0;
        for (int round = 0; round < rounds; ++round) {
            std::vector<std::uint32_t> words = sound_.words;
            const int reach =
                round % 2 == 0 ? static_cast<int>(sound_.frameAddresses[2]) : static_cast<int>(words.size());
            for (int count = 1 + random.below(3); count > 0; --count) {
                words[random.below(reach)] ^= random.below(4) == 0 ? ~0U : 1U << random.below(32);
            }
            const Result<Vat> vat = openWith(words).and_then(&StoredBake::load);
            refused += vat ? 0 : 1;
            for (int clip = 0; vat && clip < 2; ++clip) {
                QCOMPARE(playedWhole(*vat, clip, random.between(0, 1)).size(), 12U);
            }
        }
        QVERIFY(refused > rounds / 10 && refused < rounds);
    }
};

RK_SUITE(PackedPagesTest);
#include "packed_pages_test.moc"
