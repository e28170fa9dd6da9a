#include "core/playback/reference/reference_renderer.h"
#include "tests/support/looks.h"
#include "tests/support/program/devices.h"
#include "tests/support/rigs.h"

using namespace rigkiln;
using namespace rigkiln::test;

class DeviceLookTest : public QObject {
    Q_OBJECT

private Q_SLOTS:
    void initTestCase_data() { addBackendRows(); }
    void init() { failOnWarnings(); }

    void everySkyBackgroundAndFloorIsTheCpus() {
        OPEN_DEVICE(device);
        OPEN_DEVICE(lesser, .compute = false, .floatTargets = false);
        const LoadedScene& opened = loadedSample("character");
        for (const Look& look :
             {Look{.sky = BuiltInSky::Day, .toneMapping = ToneMapping::Filmic, .background = Background::Sky},
              Look{.sky = BuiltInSky::Sunset,
                   .sunAzimuth = 200,
                   .fog = 5,
                   .background = Background::Sky,
                   .floor = Floor::Plain},
              Look{.sky = BuiltInSky::Overcast, .sunElevation = 90, .background = Background::Transparent},
              Look{.exposure = 1, .toneMapping = ToneMapping::None, .floor = Floor::Shadows}}) {
            Scene scene = opened.scene();
            scene.look = look;
            scene.picture.size = {160, 120};
            REQUIRE(loaded, LoadedScene::build(scene, &opened));
            const Frame frame = makeFrame(loaded, requestFor(loaded));
            const QImage expected = ReferenceRenderer().render(frame).value();
            for (Renderer* renderer : {&device, &lesser}) {
                REQUIRE(picture, renderer->render(frame));
                QCOMPARE(picture.format(), expected.format());
                QCOMPARE_LE(differingPixels(picture, expected), 8);
                QCOMPARE(picture.pixelColor(0, 0).alpha(), frame.isTransparent() ? 0 : 255);
            }
        }
    }

    void crossingTranslucentLayersAreTheCpusAloneAndInACrowd() {
        OPEN_DEVICE(device);
        Random random(1);
        std::vector<Pane> panes{{{0.2f, 0.3f, 0.8f, 1}, -0.5f}};
        for (int i = 0; i < 7; ++i) {
            panes.push_back({{glm::abs(random.vector()), random.between(0.1f, 0.6f)},
                             random.between(-1, 1),
                             random.between(-1, 1)});
        }
        const LoadedScene alone = loadRig(panesRig(panes), {.look = {.fog = 20}});
        QCOMPARE(verdict(device, makeFrame(alone, {0, {.distance = 7}, {128, 128}, 4})), "agrees");
        const LoadedScene crowd =
            loadRig(panesRig(panes), {.crowd = {.shown = true, .count = 9, .lodError = 0, .crossover = 64}});
        QCOMPARE(verdict(device, makeFrame(crowd, requestFor(crowd, {160, 120}))), "agrees");
    }
};

RK_SUITE(DeviceLookTest);
#include "device_look_test.moc"
