import { CONTAINMENT_VARIABLE } from "./containment.js";

/** What shells, locales, proxies and toolchains need, and no credential. */
const USUAL = `PATH HOME USER LOGNAME SHELL TERM TZ LANG LANGUAGE LC_* TMPDIR TMP TEMP CI NO_COLOR FORCE_COLOR
  HTTP_PROXY HTTPS_PROXY NO_PROXY SSL_CERT_* NODE_EXTRA_CA_CERTS REQUESTS_CA_BUNDLE CURL_CA_BUNDLE
  NODE_ENV NODE_OPTIONS NODE_PATH NVM_DIR VOLTA_HOME ASDF_* MISE_DATA_DIR NPM_CONFIG_REGISTRY NPM_CONFIG_UPDATE_NOTIFIER
  PYTHONPATH PYENV_ROOT PYENV_VERSION VIRTUAL_ENV CONDA_PREFIX JAVA_HOME GEM_HOME GEM_PATH RBENV_ROOT DOTNET_ROOT
  GOROOT GOFLAGS GOPROXY GOTOOLCHAIN CGO_ENABLED RUSTUP_HOME RUSTUP_TOOLCHAIN RUSTFLAGS CARGO_NET_OFFLINE
  CC CXX LD_LIBRARY_PATH PKG_CONFIG_PATH SDKROOT DEVELOPER_DIR GIT_CONFIG_NOSYSTEM
  SYSTEMROOT SYSTEMDRIVE WINDIR COMSPEC PATHEXT USERPROFILE APPDATA LOCALAPPDATA PROGRAMFILES* PROGRAMDATA`.split(
  /\s+/,
);

/** Of `env`, what lh set itself and what is allowed. All else that came from `inherited` is dropped. */
export function allowedEnvironment(
  env: NodeJS.ProcessEnv,
  inherited: NodeJS.ProcessEnv,
  more: readonly string[],
): NodeJS.ProcessEnv {
  const patterns = [...USUAL, ...more].map((name) => name.toUpperCase());
  const isAllowed = (name: string): boolean =>
    patterns.some((pattern) => (pattern.endsWith("*") ? name.startsWith(pattern.slice(0, -1)) : name === pattern));
  const kept = Object.entries(env).filter(
    ([name, value]) => name !== CONTAINMENT_VARIABLE && (value !== inherited[name] || isAllowed(name.toUpperCase())),
  );
  return Object.fromEntries(kept);
}
