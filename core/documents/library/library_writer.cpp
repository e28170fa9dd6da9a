#include "core/documents/library/library_writer.h"

#include <QUuid>

namespace rigkiln {

Result<LibraryWriter> LibraryWriter::begin(const Path& folder, Shard shard, const WritePolicy& policy) {
    LibraryWriter writer;
    writer.owner_ = shard.count > 1 ? formatted("shard {} of {}", shard.index, shard.count) : "a library";
    const ListedOutput output(folder / reportKey, libraryReportFormat, writer.owner_, policy);
    RK_CHECK(output.claim({"index.html", "junit.xml"}));
    RK_TRY(draft, output.begin());
    writer.draft_ = std::move(draft);
    return writer;
}

Result<> LibraryWriter::addPage(LibraryCase& own, const CompareReport& details) {
    std::vector stages{FrameStage::Colour};
    if (const StageVerdict* failure = details.runs[0].worst->verdict.firstFailure();
        failure != nullptr && failure->stage != FrameStage::Colour) {
        stages.push_back(failure->stage);
    }
    RK_TRY(name, addFile(own, ".html", reportHtml(details, reportImages(details, stages))));
    own.page = name;
    return {};
}

Result<std::string> LibraryWriter::addFile(const LibraryCase& own, std::string_view extension, QByteArrayView bytes) {
    std::string name = own.fileStem() + std::string(extension);
    RK_CHECK(draft_.add(name, bytes));
    return name;
}

Result<QJsonObject> LibraryWriter::finish(const LibraryReport& report) {
    RK_CHECK(draft_.add("index.html", libraryHtml(report)));
    RK_CHECK(draft_.add("junit.xml", libraryJunit(report)));
    QJsonObject json = libraryJson(report);
    json["source"] = toJson(owner_);
    return draft_.commit(std::move(json));
}

LibraryRun newLibraryRun(const CompareReport& blank, std::string job, Shard shard) {
    return {blank.info, std::move(job), shard, QUuid::createUuid().toString(QUuid::Id128).toStdString(),
            blank.injected};
}

} // namespace rigkiln
