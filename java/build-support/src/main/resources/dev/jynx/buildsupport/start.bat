@rem Jynx: find a Python of the version that the packages in the python folder were installed for.
set jynx_check=-E -S "%APP_HOME%\python\describe.py" %jynx_abi% %jynx_platform%
if not defined JYNX_PYTHON if exist "%APP_HOME%\python\runtime" set "JYNX_PYTHON=%APP_HOME%\python\runtime"
if not defined JYNX_PYTHON if exist "%jynx_built_with%" set "JYNX_PYTHON=%jynx_built_with%"
if not defined JYNX_PYTHON for /f "usebackq delims=" %%i in (`call py -%jynx_abi% %jynx_check% 2^>NUL`) do set "JYNX_PYTHON=%%i"
if not defined JYNX_PYTHON set JYNX_PYTHON=python
if exist "%JYNX_PYTHON%\python.exe" set "JYNX_PYTHON=%JYNX_PYTHON%\python.exe"
if exist "%JYNX_PYTHON%\Scripts\python.exe" set "JYNX_PYTHON=%JYNX_PYTHON%\Scripts\python.exe"
set jynx_found=
for /f "usebackq delims=" %%i in (`call "%JYNX_PYTHON%" %jynx_check%`) do set "jynx_found=%%i"
if exist "%jynx_found%" goto jynxFound
echo This application needs Python %jynx_abi%, which "%JYNX_PYTHON%" is not. Install it, or set JYNX_PYTHON to its executable. 1>&2
exit /b 1
:jynxFound
@rem The installation itself, because a virtual environment would ignore PYTHONUSERBASE.
set "JYNX_PYTHON=%jynx_found%"
set "PYTHONUSERBASE=%APP_HOME%\python"
set PYTHONNOUSERSITE=
set DEFAULT_JVM_OPTS=%DEFAULT_JVM_OPTS% %jynx_option%
