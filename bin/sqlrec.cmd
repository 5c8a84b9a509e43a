@echo off
rem Runs an installed SQLRec on Windows. See docs\install.md.
rem
rem   SQLREC_JAVA_OPTS   more JVM flags; a heap size or collector here replaces ours
setlocal DisableDelayedExpansion

for %%F in ("%~dp0..") do set "root=%%~fF"
if not exist "%root%\bundles" (
  echo sqlrec: this launcher needs an unpacked archive, and cannot build a checkout 1>&2
  exit /b 1
)
if defined SQLREC_ENV_CONF (
  echo sqlrec: SQLREC_ENV_CONF is a shell file, which Windows cannot read; set its variables instead 1>&2
  exit /b 1
)

rem An archive of another platform has no runtime for this one.
set "java=%root%\runtime\bin\java.exe"
if not exist "%java%" set "java=%JAVA_HOME%\bin\java.exe"
if not exist "%java%" (
  echo sqlrec: install a JDK 25 from https://adoptium.net, and point JAVA_HOME at it 1>&2
  exit /b 1
)

rem ONNX Runtime reads this when it loads, before any call can tell it.
set ORT_DISABLE_TELEMETRY=1

rem bin/sqlrec chooses among the same files. Taking a word out of the flags shows whether they hold it.
set "given=%SQLREC_JAVA_OPTS% %JAVA_TOOL_OPTIONS% %JDK_JAVA_OPTIONS% "
set "given=%given:"=%"
set flags="@%root%\bin\jvm\always.options"
if "%given:MaxRAMPercentage=%"=="%given%" set flags=%flags% "@%root%\bin\jvm\memory-share.options"
set "rest=%given:+UseG1GC=%"
set "rest=%rest:+UseParallelGC=%"
set "rest=%rest:+UseSerialGC=%"
set "rest=%rest:+UseShenandoahGC=%"
set "rest=%rest:+UseZGC=%"
if "%rest%"=="%given%" set flags=%flags% "@%root%\bin\jvm\collector.options"
set "rest=%rest:-Xm=%"
if "%rest%"=="%given%" set flags=%flags% "@%root%\bin\jvm\heap.options"

"%java%" %flags% %SQLREC_JAVA_OPTS% "-Dsqlrec.home=%root%" "-Dsqlrec.bundles=%root%\bundles" -cp "%root%\lib\*" sqlrec.launcher.Launcher %*
exit /b %ERRORLEVEL%
