#include "core/documents/project/project.h"
#include "tests/support/bodies.h"
#include "tests/support/gltf_builder.h"
#include "tests/support/program/devices.h"
#include "tests/support/program/run.h"

#include <QJsonDocument>
#include <QProcess>
#include <QSettings>
#include <QStandardPaths>

using namespace rigkiln;
using namespace rigkiln::test;

using Run = ProgramRun;

/// Runs the real program, with no display.
class CommandsTest : public QObject {
    Q_OBJECT

    [[nodiscard]] Run run(const QString& arguments, const QStringList& variables = {}) const {
        return runProgram(scratch_.path(), arguments, variables);
    }

    [[nodiscard]] QByteArray read(std::string_view name) const {
        return readFile(scratch_ / name).value_or(QByteArray());
    }

    Scratch scratch_;

    /// Writes cape.rigkiln, a cape that a software driver simulates quickly.
    void writeLightCape() const {
        std::ignore =
            scratch_.write("cape.rigkiln", R"({"format": "rigkiln-project", "version": 2, "source": "sample:cape",
            "clip": "run", "cloth": {"preRoll": 1, "garments": [{"mesh": "cape", "pins": "top", "pull": 200, "particles": 100,
            "substeps": 4, "selfCollision": false, "maxStretch": 0, "colliders": []}]}})");
    }
private Q_SLOTS:
    void initTestCase() {
        GltfBuilder file; // A triangle that slides 4 along X in 2 seconds.
        file.animate("translation", "LINEAR", {1, 3}, file.floats("VEC3", {0, 0, 0, 4, 0, 0}))
            .set("animations/0/name", R"("slide")");
        std::ignore = scratch_.write("my rïg.glb", file.glb());
        std::ignore = scratch_.write("cut.glb", file.glb().chopped(9));
    }

    void infoPrintsEachJointUnderItsParent() {
        std::map<QString, QString> parents;
        for (const QJsonValue joint : run("info sample:character --json").json()["joints"].toArray()) {
            parents[joint["name"].toString()] = joint["parent"].toString();
        }
        const QStringList lines = QString::fromUtf8(run("info sample:character").out)
                                      .remove('\r')
                                      .section("Joints\n", 1)
                                      .section("\n\n", 0, 0)
                                      .split('\n');
        QCOMPARE(lines.size(), std::ssize(parents));
        std::map<qsizetype, QString> latestByIndent;
        for (const QString& line : lines) {
            const qsizetype indent = line.size() - line.trimmed().size();
            QVERIFY2(indent == 2 || parents[line.trimmed()] == latestByIndent[indent - 1], qPrintable(line));
            latestByIndent[indent] = line.trimmed();
        }
    }

    void everyCommandHasHelp() {
        for (const QString command : {"", "info", "pose", "match", "bake", "skin", "verify", "render", "compare",
                                      "report", "collect", "relink", "bench", "doctor"}) {
            const Run help = run(command + " --help");
            QVERIFY(help.code == 0 && help.out.contains(command.isEmpty() ? "Exit codes" : "--json"));
        }
    }

    void aProjectIsRelinkedAndCollected() {
        const Path rig = scratch_.write("drive/rigs/hero.glb", read("my rïg.glb"));
        VERIFY_OK(writeProject({.source = toText(scratch_ / "lost/hero.glb")}, scratch_ / "shots/shot.rigkiln"));
        const QByteArray before = read("shots/shot.rigkiln");
        QCOMPARE(run("relink shots/shot.rigkiln").code, 1);
        QVERIFY(run("collect shots/shot.rigkiln -o packed").error.contains("rigkiln relink"));
        QCOMPARE(run("relink shots/shot.rigkiln --map elsewhere=drive").code, 2);
        const Run tried = run("relink shots/shot.rigkiln --map ../lost=drive/rigs --dry-run --json");
        QVERIFY(tried.code == 0 && tried.json()["relinked"][0]["to"].toString().endsWith("drive/rigs/hero.glb"));
        QCOMPARE(read("shots/shot.rigkiln"), before);
        QCOMPARE(run("relink shots/shot.rigkiln --search drive").code, 0);

        QCOMPARE(run("collect shots/shot.rigkiln -o packed --json").json()["files"].toArray().size(), 1);
        std::filesystem::remove(rig);
        QCOMPARE(run("info packed/shot.rigkiln").code, 0);
    }

    void cachesAreCutBakedSkinnedAndExported() {
        const QJsonValue bake =
            run("bake sample:particles --cut early=0-10 --cut late=10-48 --particles sprite -o sparks --json")
                .json()["bakes"][0];
        QVERIFY(bake["motion"][0] == "points" && bake["clip_results"][1]["name"] == "late");
        // 240 sparks are born in two seconds and live for 1.1, and each is one vertex.
        QCOMPARE(run("pose sparks/particles_vat.json --time 0.25 -o a.obj --json").json()["vertices"].toInt(), 132);
        QCOMPARE(run("pose sample:particles --time 0.25 -o a.obj --json").json()["vertices"].toInt(), 132);

        QCOMPARE(run("skin sample:shatter -o bricks.glb --json").json()["bones"].toInt(), 40);
        QCOMPARE(run("bake bricks.glb --preset labs-unity -o labs --json").json()["bakes"][0]["exports"][0]["motion"],
                 "rigid");
        const QJsonValue verified = run("verify labs --against sample:shatter --max-error 20mm --json").json();
        QVERIFY(verified["sound"].toBool() && verified["bakes"][0]["kind"] == "labs");
        QCOMPARE(run("bake labs/bricks_data.json -o again --json").json()["bakes"][0]["motion"][0], "rigid");
    }
    void aMatchIsWrittenAsABoneMapThatPosesTake() {
        std::ignore = scratch_.write("walk.bvh", walkingBvh());
        const QJsonValue match = run("match sample:character walk.bvh -o map.json --json").json();
        QVERIFY(match["kind"] == "humanoid" && match["bones"]["shin.L"] == "ltibia");
        QVERIFY(run("match sample:character walk.bvh -o map.json").error.contains("--replace"));
        const QString pose = "pose sample:character --anim walk.bvh --bone-map map.json --clip-index 3 -o a.obj";
        QCOMPARE(run(pose).code, 0);
        std::ignore = scratch_.write("map.json", read("map.json").replace("ltibia", "ltibi"));
        QVERIFY(run(pose).error.contains("ltibia"));
    }
    void infoListsWhatTheFileHolds() {
        const QJsonValue info = run(R"(info "my rïg.glb" --json)").json();
        QCOMPARE(info["vertices"].toInt(), 3);
        QCOMPARE(info["clips"][0].toObject(), (QJsonObject{{"index", 0}, {"name", "slide"}, {"duration", 2}}));
    }

    void aBatchGoesOnPastABadFileSkipsWhatIsDoneAndSplitsIntoShards() {
        for (const char* name : {"rigs/a.glb", "rigs/b.GLB", "rigs/more/a.glb"}) {
            std::ignore = scratch_.write(name, read("my rïg.glb"));
        }
        std::ignore = scratch_.write("rigs/aa.glb", read("cut.glb"));
        const auto summary = [&](const QString& flags) {
            const Run batch = run("bake rigs -o rigs/out --json " + flags);
            const QJsonValue counts = batch.json()["summary"];
            return QList{batch.code, counts["baked"].toInt(), counts["up_to_date"].toInt(), counts["failed"].toInt()};
        };
        QCOMPARE(summary("--shard 1/2"), (QList{0, 2, 0, 0}));
        QCOMPARE(summary("--shard 0/2"), (QList{2, 1, 0, 1}));
        QCOMPARE(summary("--shard 2/2"), (QList{2, 0, 1, 1}));
        QCOMPARE(summary(""), (QList{2, 0, 3, 1}));
        QCOMPARE(summary("--force"), (QList{2, 3, 0, 1}));
        QVERIFY(isFile(scratch_ / "rigs/out/more/a_vat.json"));
    }

    void bakesToABudgetAndVerifies() {
        // The triangle slides evenly, so two frames do.
        const QJsonValue baked =
            run(R"(bake "my rïg.glb" -o budget --max-error 0.1mm --preset godot --json)").json()["bakes"][0];
        QCOMPARE(baked["frames"].toInt(), 2);
        QCOMPARE(run(R"(bake "my rïg.glb" -o budget --max-error 0.1mm --preset godot --mode vertex)").code, 0);
        QCOMPARE_LE(baked["clip_results"][0]["worst_error_mm"].toDouble(1), 0.1);
        const Run sound = run(R"(verify budget --against "my rïg.glb" --what-if --json)");
        QCOMPARE(sound.code, 0);
        QCOMPARE_GT(sound.json()["bakes"][0]["what_if"]["srgb"]["worst_mm"].toDouble(), 100);
        std::ignore = scratch_.write("budget/my rïg_position_0.exr", read("budget/my rïg_normal_0.exr"));
        const Run broken = run("verify budget");
        QVERIFY(broken.code == 1 && broken.out.contains("no-motion"));
        QCOMPARE(run("bake sample:crowd --dry-run --json").json()["bakes"][0]["modes"][2]["mode"].toString(),
                 "bone-weighted");
    }

    void strictInfoFailsOnAFindingThatAUnitMends() {
        std::ignore = scratch_.write("still.glb", GltfBuilder().glb());
        QCOMPARE(run("info still.glb --strict").code, 0);
        const Run tiny = run("info still.glb --unit mm --strict --json");
        QCOMPARE(tiny.code, 1);
        QCOMPARE(tiny.json()["findings"][0]["code"].toString(), "implausible-scale");
    }

    void aRigAndItsBakePoseAlike() {
        QCOMPARE(run(R"(bake "my rïg.glb" -o out --fps 4 --json)").json()["bakes"][0]["frames"].toInt(), 9);
        for (const QString source : {R"("my rïg.glb" --clip slide)", R"("out/my rïg_vat.json" --clip-index 0)"}) {
            QCOMPARE(run("pose " + source + " --time 0.375 -o pose.obj").code, 0);
            QVERIFY2(read("pose.obj").contains("v 0.75 0 0\nv 1.75 0 0\nv 0.75 1 0\n"), read("pose.obj"));
        }
    }

    void aProjectGivesItsSettingsAndFlagsOverrideThem() {
        const Scene scene{
            .source = toText(scratch_ / "my rïg.glb"), .time = 1, .bake = {.fps = 3}, .bakeFolder = scratch_ / "own"};
        VERIFY_OK(writeProject(scene, scratch_ / "p.rigkiln"));
        QCOMPARE(run("pose p.rigkiln -o pose.obj --json").json()["bounds"]["min"][0].toDouble(), 2.0);
        QCOMPARE(run("pose p.rigkiln -o pose.obj --time 2 --json").json()["bounds"]["min"][0].toDouble(), 4.0);
        QCOMPARE(run("bake p.rigkiln --json").json()["bakes"][0]["frames"].toInt(), 7);
        QVERIFY(isFile(scratch_ / "own/my rïg_vat.json"));
    }

    void aPlainSheetHangsByItsPull() {
        std::ignore = scratch_.write("sheet.obj", "v 0 0 0\nv 1 0 0\nv 1 0 1\nv 0 0 1\nf 4 3 2 1\n");
        const Run hung = run("pose sheet.obj --cloth all --pull 400 --cloth-step 1/120 --time 10 -o pose.obj --json");
        VERIFY_NEAR(hung.json()["bounds"]["min"][1].toDouble(), -24.525e-3, 2e-5);
    }

    void oneFlagMakesAGarmentInEveryCommand() {
        std::ignore = scratch_.write("banner.obj", "o cloth\nv 0 1 0\nv 1 1 0\nv 1 2 0\nv 0 2 0\nf 1 2 3 4\n");
        const QString source = "banner.obj --garment cloth=cape:leather --wind 0,0,8 --subdivide ";
        QCOMPARE_GT(run("pose " + source + "-o pose.obj --json").json()["bounds"]["max"][2].toDouble(), 0.1);
        const QJsonValue baked = run("bake " + source + "-o banner --json").json()["bakes"][0];
        QCOMPARE(baked["vertices"].toInt(), 289);
        QCOMPARE_LT(baked["cloth"][0]["stretch_percent"].toDouble(100), 10);
        QCOMPARE(run("verify banner/banner_vat.json --against " + source).code, 0);
        QCOMPARE(run("info " + source).code, 0);
    }

    void aBatchGoesOnPastABadFile() {
        QCOMPARE(run(R"(bake cut.glb "my rïg.glb" -o batch)").code, 2);
        QVERIFY(isFile(scratch_ / "batch/my rïg_vat.json"));
    }

    void theDefaultIsABudgetAndARateWarnsOfMissingIt() {
        const QString bake = "bake sample:crowd --clip run -o limits --json ";
        const Run usual = run(bake);
        const QJsonValue chosen = usual.json()["bakes"][0];
        QVERIFY(usual.error.isEmpty() && chosen["mode"] == "compact" && chosen["budget_met"] == true);
        QCOMPARE_LE(chosen["worst_error_mm"].toDouble(9), chosen["budget_mm"].toDouble());
        for (int again = 0; again < 2; ++again) { // The second time it is up to date, and no nearer.
            const Run even = run(bake + "--fps 6");
            QVERIFY2(even.code == 0 && even.error.contains("over the default budget") && even.error.contains("--fps"),
                     even.error);
            QCOMPARE(even.json()["bakes"][0]["mode"], "vertex");
        }
        QCOMPARE_LE(run(bake + "--max-memory 12kB").json()["bakes"][0]["texture_memory"].toInt(99'999), 12'000);

        const auto before = contentsOf(scratch_ / "limits");
        const Run both = run(bake + "--max-memory 12kB --max-error 0.2mm");
        QVERIFY2(both.code == 1 && both.error.contains("0.200 mm needs") && both.error.contains("allows an error of"),
                 both.error);
        for (const QString wrong :
             {"--max-memory 2", "--max-memory -1MB", "--fps 0", "--clip-loop run", "--mode compact --fps 9"}) {
            QVERIFY2(run(bake + wrong).code == 2, qPrintable(wrong));
        }
        QVERIFY(contentsOf(scratch_ / "limits") == before);
    }

    void aFileInTheWayIsRefusedWithTheWaysOut() {
        std::ignore = scratch_.write("taken/my rïg_vat.glb", "mine");
        const Run refused = run(R"(bake "my rïg.glb" -o taken)");
        QVERIFY2(refused.code == 2 && refused.error.contains("_vat.glb") &&
                     refused.error.contains("--name NAME or --replace"),
                 refused.error);
        QCOMPARE(run(R"(bake "my rïg.glb" -o taken --name other --format png8 --fps 24)").code, 0);
        QCOMPARE(read("taken/my rïg_vat.glb"), "mine");
        QCOMPARE(run(R"(bake "my rïg.glb" -o taken --replace)").code, 0);
        QCOMPARE(run("render taken/other_vat.json --backend cpu -o taken/other_position_0.png").code, 2);

        const QString compare = R"(compare "my rïg.glb" --backend cpu --size 32x32 --report taken)";
        QCOMPARE(run(compare).code, 0);
        std::ignore = scratch_.write("taken/index.html", "mine");
        QCOMPARE(run(compare).code, 2);
        QCOMPARE(run(compare + " --replace").code, 0);
        QCOMPARE(run("compare taken/worst.rigkiln --backend cpu --report taken --replace").code, 2);
    }

    void verifyNamesEveryBrokenBakeInAFolder() {
        for (const QString name : {"sound", "pageless", "garbled", "unlisted"}) {
            QCOMPARE(run(R"(bake "my rïg.glb" -o mixed --fps 24 --name )" + name).code, 0);
        }
        std::filesystem::remove(scratch_ / "mixed/pageless_position_0.exr");
        const Run missing = run("verify mixed/pageless_vat.json --json");
        QVERIFY(missing.code == 1 && missing.json()["bakes"][0]["faults"][0]["code"] == "changed-file");
        std::ignore = scratch_.write("mixed/garbled_vat.json", "{");
        std::filesystem::remove(scratch_ / "mixed/unlisted_vat.json");
        const Run all = run(R"(verify mixed --against "my rïg.glb" --json)");
        QVERIFY2(all.code == 2 && all.json()["bakes"].toArray().size() == 4 && all.out.count(R"("sound": true)") == 1,
                 all.out);
    }

    void argumentsAreTakenAsTheyAreTyped() {
        for (const QString name : {"[idle]", "[a,b]", "[[aa]]", "{}", "%%", "++"}) {
            GltfBuilder file;
            file.animate("translation", "LINEAR", {0, 1}, file.floats("VEC3", {0, 0, 0, 1, 0, 0}))
                .set("animations/0/name", '"' + name + '"');
            std::ignore = scratch_.write((name + "/odd.glb").toStdString(), file.glb());
            const Run baked = run(QString("bake %1 --clip %1 --output=%1 --json").arg(name));
            QVERIFY2(baked.json()["bakes"][0]["clip_results"][0]["name"] == name, baked.error);
            QVERIFY(isFile(scratch_ / name.toStdString() / "odd_vat.json"));
        }
        QVERIFY(run("info cut.glb [more]").error.contains("[more]"));
    }

    void everyViewWorksWithEveryCommand() {
        writeLightCape();
        const auto small = QString("--size 96x96 --time 0.3 --view %1 ");
        for (const std::string_view view : viewModes.words) {
            const bool needsCrowd = view == "tiers";
            const QString flags = small.arg(view) + (needsCrowd ? "--crowd 4 " : "");
            QCOMPARE(run("render cape.rigkiln --backend cpu -o view.png " + flags).code, 0);
            const Run compared = run("compare cape.rigkiln --report views --json " + flags);
            NEED_BACKEND(compared.code != 3, compared.error.constData());
            QVERIFY2(compared.code == 0, qPrintable(flags + compared.error + compared.out.left(4000)));
            // A crowd has no view that is of the rig alone, and says so.
            QCOMPARE(run("compare sample:crowd --crowd 4 --mesh hair --backend cpu " + small.arg(view)).code,
                     isOfRigAlone(viewModes.parse(view, "").value()) ? 2 : 0);
        }
    }

    void aStageThatIsNotRunIsExitThreeUnlessAFlagTurnedItOff() {
        const QString compare = R"(compare "my rïg.glb" --size 64x64 )";
        const Run saved = run(compare + "--no-compute --save-baseline partial.rkcapture");
        NEED_BACKEND(saved.code != 3, saved.error.constData());
        QCOMPARE(run(compare + "--baseline partial.rkcapture").code, 3);
        QCOMPARE(run(compare + "--baseline partial.rkcapture --no-compute").code, 0);
        QCOMPARE(run(compare + "--no-float-targets").code, 0);
    }

    void badInputIsOneMessageAndExitCodeTwo_data() {
        QTest::addColumn<QByteArray>("words");
        for (const auto& [arguments, words] : std::map<std::string, const char*>{
                 {"info cut.glb", "cut.glb: it is cut short"},
                 {"info gone.glb", "no such file"},
                 {"info sample:nobody", "sample:character"},
                 {"pose sample:crowd", "--output is required"},
                 {"pose sample:crowd -o cut.glb", "must end in .obj"},
                 {"pose sample:crowd -o p.obj --clip runs", R"(choose from "idle", "walk", "run")"},
                 {"pose sample:crowd -o p.obj --clip-index 3", "3 clips"},
                 {"pose sample:crowd -o p.obj --time -1", "the time is -1"},
                 {"pose sample:crowd -o p.obj --time nan", "the time is nan"},
                 {"bake sample:crowd -o out --fps 0", "fps is 0"},
                 {"bake sample:crowd -o out --format gif", "exr16"},
                 {"bake sample:crowd -o out --max-error 1in", "such as 1mm"},
                 {"bake sample:crowd -o out --shard 3/2", "I/N"},
                 {"bake sample:crowd -o out --range run=0-99", "has frames 0 to"},
                 {"bake sample:crowd -o out --max-error 1", "with its unit"},
                 {"render sample:crowd -o a.png --view uvs", "not for a crowd"},
                 {"pose sample:crowd -o a.obj --turn hed=1,2,3", "head"},
                 {"verify cut.glb", "no bake here"},
                 {"render sample:crowd -o p.png --size 0x9", "--size"},
                 {"render sample:crowd -o p.png --backend glide", "vulkan"},
                 {"bake sample:crowd -o out --fps 2,5", "a point for decimals"},
                 {"--rest info sample:crowd", "--rest must come after the command"},
                 {"rendr cut.glb", "rendr: no such file or command"},
                 {"pose sample:crowd -o p.obj --skinning dual-quaternion --point-skin hair",
                  R"("hair" uses dual quaternion)"},
                 {"pose sample:crowd -o p.obj --skinning blended:2", "blend of 2"},
                 {"render sample:crowd -o p.png --skin nose", "no material named"},
                 {"pose sample:crowd -o p.obj --cloth hair --pull -1", "pull is -1"},
                 {"pose sample:crowd -o p.obj --garment hair", "give MESH=KIND"},
                 {"pose sample:crowd -o p.obj --garment hair=hat", "cape, skirt, hair, flag"},
                 {"pose sample:crowd -o p.obj --garment wig=hair", "no mesh named"},
                 {"pose sample:crowd -o p.obj --settle run=1", "need cloth"},
                 {"pose sample:cape -o p.obj --wind run=1,2", "three numbers"},
                 {"pose sample:cape -o p.obj --start-after run=run", "after itself"},
                 {"pose sample:crowd -o p.obj --cloth hair --cloth-step 0", "step is 0"},
                 {"compare sample:character --inject vat-srgb", "needs a crowd"},
                 {"compare sample:crowd --inject gremlins", "stale-pose"},
                 {"compare sample:crowd --frames 3-900", "run from 0 to"},
                 {"compare sample:crowd --tolerance flop=1", "no tolerance named"},
                 {"compare sample:crowd --tolerance flip=-1", "is -1"},
                 {"compare sample:crowd --baseline cut.glb", "not a baseline"},
                 {"compare sample:crowd --backend cpu --save-baseline cut.glb", "must end in .rkcapture"},
                 {"render sample:crowd -o p.png --crowd 16000001", "from 1 to 16,000,000"},
                 {"render sample:character -o p.png --placement ring", "need a crowd"},
                 {"render sample:crowd -o p.png --lod-error -1", "lodError is -1"},
                 {"render sample:crowd -o p.png --extra cut.glb", "cut short"},
                 {"render sample:crowd -o p.png --extra sample:crowd#hop", "no clip named"},
                 {"bench nothing", "bake"}}) {
            QTest::newRow(arguments.c_str()) << QByteArray(words);
        }
    }

    void badInputIsOneMessageAndExitCodeTwo() {
        QFETCH(const QByteArray, words);
        const Run failed = run(QString(QTest::currentDataTag()) + " --json");
        QCOMPARE(failed.code, 2);
        QVERIFY2(failed.error.contains(words) && failed.error.count('\n') == 1, failed.error);
        QVERIFY(failed.json()["error"].toString().contains(words));
    }

    void rendersAndComparesOnEveryBackend() {
        for (const QJsonValue backend : run("doctor --json").json()["backends"].toArray()) {
            const QString name = backend["name"].toString();
            const Backend which = backendNames.parse(name.toStdString(), "").value();
            const Run rendered = run("render sample:character -o p.png --size 120x90 --backend " + name);
            QCOMPARE(rendered.code, backend["available"].toBool() ? 0 : 3);
            NEED_BACKEND(rendered.code == 0 || !std::ranges::contains(deviceBackends(), which),
                         rendered.error.constData());
        }
        QCOMPARE(QImage::fromData(read("p.png")).size(), QSize(120, 90));
        const Run compared =
            run("compare sample:character --crowd 4 --size 320x180 --backend all --report report --json");
        QVERIFY2(compared.code == 0, compared.out + compared.error);
        QCOMPARE(compared.json()["backends"].toArray().size(), std::ssize(deviceBackends()));
        QCOMPARE(read("report/report.json"), compared.out);
    }

    void aCrowdReportsItsTiers() {
        const QJsonValue crowd =
            run("render sample:crowd --crowd 300 --placement ring --behaviour walk --clip walk --clip idle "
                "--extra \"my rïg.glb#slide\" --size 200x120 --backend cpu -o p.png --json")
                .json()["crowd"];
        QCOMPARE(crowd["visible"].toInt(), 300);
        QCOMPARE(crowd["characters"][1]["lods"][0]["triangles"].toInt(), 1);
    }

    void aReportsProjectReplaysItsWorstFrame() {
        const Run first =
            run("compare sample:character --size 200x150 --frames 2-12:5 --inject stale-pose --report failed --json");
        NEED_BACKEND(first.code != 3, first.error.constData());
        QCOMPARE(first.code, 1);
        QCOMPARE(first.json()["first_stage"].toString(), "vertices");
        QCOMPARE(first.json()["backends"][0]["frames"].toArray().size(), 3);
        const Run again = run("compare failed/worst.rigkiln --inject stale-pose --json");
        QCOMPARE(again.json()["backends"][0]["stages"], first.json()["backends"][0]["stages"]);
        QCOMPARE(run("compare failed/worst.rigkiln").code, 0);
    }

    void aBaselineOrAnotherDeviceCanBeTheReference() {
        writeLightCape();
        const Run saved = run("compare cape.rigkiln --size 240x180 --frames 3-4 --save-baseline cape.rkcapture");
        NEED_BACKEND(saved.code != 3, saved.error.constData());
        const Run all = run("compare cape.rigkiln --baseline cape.rkcapture --backend all");
        QVERIFY2(all.code == 0 || (all.code == 3 && !qEnvironmentVariableIsSet("RIGKILN_REQUIRE_BACKENDS")), all.error);
        QCOMPARE(run("compare cape.rigkiln --baseline cape.rkcapture --inject stale-cloth").code, 1);
        QCOMPARE(run("compare sample:hair --baseline cape.rkcapture").code, 2);
        QCOMPARE(run("compare sample:character --size 240x180 --against opengl").code, 0);
        QCOMPARE(run("compare sample:character --size 240x180 --against opengl --inject flip-normals").code, 1);
    }

#ifdef Q_OS_LINUX
    void aFailedWriteToStandardOutputIsAnError() {
        QProcess process;
        process.setStandardOutputFile("/dev/full");
        process.start(qEnvironmentVariable("RIGKILN_PROGRAM"), {"--version"});
        QVERIFY(process.waitForFinished() && process.exitCode() == 2);
        QVERIFY(process.readAllStandardError().contains("standard output"));
    }

    void aDriverThatCrashesIsPassedOverUnlessItIsNamed() {
        const Path driver = toPath(qEnvironmentVariable("RIGKILN_PROGRAM")).replace_filename("crashing_driver.so");
        const QJsonObject listing{{"file_format_version", "1.0.0"},
                                  {"ICD", QJsonObject{{"library_path", toQString(driver)}, {"api_version", "1.3.0"}}}};
        const QStringList crashing{
            "VK_DRIVER_FILES=" + toQString(scratch_.write("crashing.json", QJsonDocument(listing).toJson())),
            "XDG_CACHE_HOME=" + toQString(scratch_ / "cache"),
            "MESA_SHADER_CACHE_DIR=" + QStandardPaths::writableLocation(QStandardPaths::GenericCacheLocation)};
        const QString render = "render sample:character -o p.png --size 64x64 --json";
        const Run best = run(render, crashing);
        NEED_BACKEND(best.code == 0, best.error.constData());
        QCOMPARE(best.json()["backend"].toString(), "opengl");
        QVERIFY2(best.error.contains("Vulkan crashed in a short test; using OpenGL instead"), best.error);
        const Run named = run(render + " --backend vulkan", crashing);
        QVERIFY2(named.code == 3 && named.error.contains("Vulkan crashed"), named.error);

        // OpenGL's outcome is remembered, so a changed record changes what the next run does.
        QSettings records(toQString(scratch_ / "cache/rigkiln/backends.ini"), QSettings::IniFormat);
        records.setValue("opengl/" + records.value("opengl/last").toString(), QStringList{"differs", "too blue"});
        records.remove("opengl/last");
        records.sync();
        const Run none = run(render, crashing);
        QVERIFY2(none.code == 3 && none.error.contains("too blue") && none.error.contains("--backend cpu"), none.error);
        const Run kept = run(render + " --backend opengl", crashing);
        QVERIFY2(kept.code == 0 && kept.error.contains("its pictures may be wrong"), kept.error);

        const Run doctor = run("doctor --json", crashing);
        QCOMPARE(doctor.json()["backends"][1]["check"].toString(), "crashed");
        QCOMPARE(run(render + " --backend opengl", crashing).error, "");
    }

    void theDoctorsReportReplacesOnlyItsOwn() {
        const QStringList none{"VK_DRIVER_FILES=none.json", "__EGL_VENDOR_LIBRARY_FILENAMES=none.json"};
        for (int round = 0; round < 2; ++round) {
            QCOMPARE(run("doctor --full", none).code, 3);
        }
        QCOMPARE(QJsonValue::fromJson(read("rigkiln-doctor.json"))["backends"][1]["check"].toString(), "unavailable");
        std::ignore = scratch_.write("mine.json", "{}");
        QCOMPARE(run("doctor --full -o mine.json", none).code, 2);
        QCOMPARE(read("mine.json"), "{}");
    }

    void aMissingDriverIsNeverAPass() {
        const QStringList noVulkan{"VK_DRIVER_FILES=none.json"};
        const QStringList none = noVulkan + QStringList{"__EGL_VENDOR_LIBRARY_FILENAMES=none.json"};
        const Run compared = run("compare sample:character --size 64x64 --backend all --json", none);
        QCOMPARE(compared.code, 3);
        QCOMPARE(compared.json()["backends"][1]["status"].toString(), "not run");
        QCOMPARE(run("compare sample:character --size 64x64 --backend vulkan --report missing", none).code, 3);
        QVERIFY(read("missing/junit.xml").contains("<skipped") && !read("missing/index.html").contains(">passed<"));
        QCOMPARE(run("").code, 3);
        const Run fallback = run("render sample:character --size 64x64 -o p.png --json", noVulkan);
        NEED_BACKEND(fallback.code != 3, fallback.error.constData());
        QCOMPARE(fallback.json()["backend"].toString(), "opengl");
    }
#endif
};

RK_SUITE(CommandsTest);
#include "commands_test.moc"
