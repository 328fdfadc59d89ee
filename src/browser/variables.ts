/** The environment variables that starting a browser reads. The browser gets these and no others. */
export const BROWSER_VARIABLES = [
  ...["CHROME_PATH", "PATH", "HOME", "LANG", "TZ", "LD_LIBRARY_PATH", "FONTCONFIG_FILE", "FONTCONFIG_PATH"],
  ...["XDG_CONFIG_HOME", "XDG_DATA_HOME", "XDG_RUNTIME_DIR"],
  ...["http_proxy", "https_proxy", "no_proxy", "HTTP_PROXY", "HTTPS_PROXY", "NO_PROXY"],
  ...["SYSTEMROOT", "USERPROFILE", "LOCALAPPDATA", "PROGRAMFILES"],
  // Read by node:child_process.
  "NODE_V8_COVERAGE",
];

/** Those that say where the temp folder is, which every command may read. */
export const TEMP_VARIABLES = ["TMPDIR", "TMP", "TEMP"];
