// What others do to a command on Windows, and Node cannot:
//   bystander hold FILE SHARE          keeps FILE open with that FILE_SHARE_ mask, until the file "release" exists
//   bystander interrupt FILE COMMAND   runs COMMAND in a console, and presses Ctrl-C there once FILE exists
//   bystander await FILE               does nothing until FILE exists
//   bystander abandon FILE             starts `bystander await FILE`, prints its own process id, and ends
#include <stdio.h>
#include <windows.h>

static void await_file(const wchar_t *path, HANDLE or_end_of) {
  while (GetFileAttributesW(path) == INVALID_FILE_ATTRIBUTES && WaitForSingleObject(or_end_of, 50) == WAIT_TIMEOUT);
}

static int hold(const wchar_t *path, DWORD share) {
  if (CreateFileW(path, GENERIC_READ, share, NULL, OPEN_EXISTING, 0, NULL) == INVALID_HANDLE_VALUE) return 1;
  puts("held");
  fflush(stdout);
  await_file(L"release", GetCurrentProcess());
  return 0;
}

static BOOL WINAPI stay(DWORD event) { return TRUE; }

static int interrupt(const wchar_t *path, wchar_t *command) {
  STARTUPINFOW start = {
      .cb = sizeof start,
      .dwFlags = STARTF_USESTDHANDLES,
      .hStdInput = GetStdHandle(STD_INPUT_HANDLE),
      .hStdOutput = GetStdHandle(STD_OUTPUT_HANDLE),
      .hStdError = GetStdHandle(STD_ERROR_HANDLE),
  };
  PROCESS_INFORMATION child;
  DWORD code;
  FreeConsole();
  if (!AllocConsole() || !CreateProcessW(NULL, command, NULL, NULL, TRUE, 0, NULL, NULL, &start, &child)) return 1;
  SetConsoleCtrlHandler(stay, TRUE);
  await_file(path, child.hProcess);
  GenerateConsoleCtrlEvent(CTRL_C_EVENT, 0);
  WaitForSingleObject(child.hProcess, INFINITE);
  GetExitCodeProcess(child.hProcess, &code);
  return code;
}

static int abandon(const wchar_t *self, const wchar_t *path) {
  STARTUPINFOW start = {.cb = sizeof start};
  PROCESS_INFORMATION child;
  wchar_t command[MAX_PATH];
  swprintf(command, MAX_PATH, L"bystander await %ls", path);
  printf("%lu", GetCurrentProcessId());
  return !CreateProcessW(self, command, NULL, NULL, FALSE, DETACHED_PROCESS, NULL, NULL, &start, &child);
}

int wmain(int count, wchar_t **args) {
  if (wcscmp(args[1], L"await") == 0) return await_file(args[2], GetCurrentProcess()), 0;
  if (wcscmp(args[1], L"abandon") == 0) return abandon(args[0], args[2]);
  return wcscmp(args[1], L"hold") == 0 ? hold(args[2], _wtoi(args[3])) : interrupt(args[2], args[3]);
}
