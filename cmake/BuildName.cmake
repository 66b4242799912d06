# Run by the build. Writes OUTPUT, which defines jostle::jrec::buildName() from RELEASE, TOOLS and a hash of SOURCES.
set(hashes)
foreach(source IN LISTS SOURCES)
  file(SHA256 ${source} hash)
  string(APPEND hashes ${hash})
endforeach()
string(SHA256 hash "${hashes}")
string(SUBSTRING ${hash} 0 12 hash)
file(WRITE ${OUTPUT} "namespace jostle::jrec {
const char* buildName() { return \"jostle ${RELEASE} (sources ${hash}, ${TOOLS})\"; }
}
")
