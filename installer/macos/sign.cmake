# CPack runs this once the bundle is whole. An ad hoc signature cannot have the hardened runtime that notarising needs.
if(NOT CPACK_RIGKILN_SIGN_IDENTITY STREQUAL "-")
    set(hardened --options runtime --timestamp)
endif()
execute_process(
    COMMAND codesign --force --deep ${hardened} --sign ${CPACK_RIGKILN_SIGN_IDENTITY}
            ${CPACK_TEMPORARY_INSTALL_DIRECTORY}/rigkiln.app
    COMMAND_ERROR_IS_FATAL ANY)
