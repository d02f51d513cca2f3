@echo off
setlocal
@rem Starts the application. Java is that of JAVA_HOME, else the one on PATH. It takes JAVA_OPTS.
for %%i in ("%~dp0..") do set "APP_HOME=%%~fi"
set DEFAULT_JVM_OPTS=

set JAVA_EXE=java.exe
if defined JAVA_HOME set "JAVA_EXE=%JAVA_HOME%\bin\java.exe"
@rem A pattern, because cmd has a short limit on a line's length.
set jynx_what=-cp "%APP_HOME%\lib\*" %jynx_main%
if not defined jynx_main set jynx_what=-jar "%APP_HOME%\lib\%jynx_jars%"
"%JAVA_EXE%" %DEFAULT_JVM_OPTS% %JAVA_OPTS% %jynx_what% %*
exit /b %ERRORLEVEL%
