# Run by every build. Writes OUTPUT, which defines jostle::app::commitName(), if the commit of SOURCE has changed.
set(commit)
# Without this test, sources that were unpacked inside another repository would get that one's commit.
if(EXISTS ${SOURCE}/.git)
  execute_process(COMMAND git --no-optional-locks -C ${SOURCE} describe --always --dirty --abbrev=12 --exclude=*
    OUTPUT_VARIABLE commit OUTPUT_STRIP_TRAILING_WHITESPACE ERROR_QUIET)
endif()
if(NOT commit)
  set(commit unknown)
endif()
file(CONFIGURE OUTPUT ${OUTPUT} CONTENT "namespace jostle::app {
const char* commitName() { return \"${commit}\"; }
}
")
