// Generated from src/abi by `cargo xtask bindings`. Do not edit.
#pragma once

#include <stdint.h>

#ifdef __cplusplus
extern "C" {
#endif

// Increase this whenever the exports or the JSON that they carry change.
#define UMCP_ABI_VERSION 3u
#define UMCP_FLAG_CHANGING_PLAY_MODE 64u
// This is set only while the compiler runs, whereas `FLAG_COMPILING` stays set until the reload.
#define UMCP_FLAG_COMPILER_RUNNING 2u
#define UMCP_FLAG_COMPILE_FAILED 4u
// Bits of the `flags` that the Editor reports at each tick.
#define UMCP_FLAG_COMPILING 1u
#define UMCP_FLAG_FOCUSED 128u
#define UMCP_FLAG_IMPORTING 8u
// The tick is being held open for an atomic batch.
#define UMCP_FLAG_IN_BATCH 256u
#define UMCP_FLAG_PAUSED 32u
#define UMCP_FLAG_PLAYING 16u
// The Test Runner is busy with a run, whoever started it.
#define UMCP_FLAG_TESTING 512u

typedef uint8_t UmcpStatus;
enum {
    UMCP_STATUS_OK = 0,
    // There is nothing to do.
    UMCP_STATUS_IDLE = 1,
    // No server runs, or the caller's domain is not the attached one.
    UMCP_STATUS_DETACHED = 2,
    // The call failed. If the function has a reply, the reply holds the reason as text.
    UMCP_STATUS_FAILED = 3,
};

// Bytes that Rust owns until they are passed to `umcp_free`.
typedef struct {
    uint8_t* data;
    uint32_t length;
} UmcpBuffer;

// C# calls this before any other export. Its name and signature must never change.
uint32_t umcp_abi_version(void);

// Attaches a new C# domain in place of the previous one. Returns the generation number that identifies the
// new domain, or 0 if no server is running.
uint32_t umcp_attach(void);

// Delivers the result of a step. It may be called from any thread.
UmcpStatus umcp_complete(uint64_t step, const uint8_t* answer, uint32_t length);

// Answers a request `{project, op, …}` from the Editor's windows, even while the server is stopped.
UmcpStatus umcp_control(const uint8_t* request, uint32_t length, UmcpBuffer* reply);

// Reports that the domain is about to be unloaded. Its `umcp_wait` call returns at once.
UmcpStatus umcp_detach(uint32_t generation);

// Tells whether a file has changed since a time, without reading it. Takes `{project, file, since}` and replies
// `{state}`, even while the server is stopped.
UmcpStatus umcp_file_state(const uint8_t* request, uint32_t length, UmcpBuffer* reply);

// Frees a reply or a request.
void umcp_free(UmcpBuffer buffer);

// Registers the domain's commands. Takes `{generation, editor, commands, prompts, problems}` and replies
// `{accepted, problems}`. `umcp_take` returns no step until this has been called.
UmcpStatus umcp_publish(const uint8_t* request, uint32_t length, UmcpBuffer* reply);

// Sends calls of some methods to others, in place of all earlier redirections. Takes
// `{domain, redirections: [{from, to}]}` and replies `{failures: [{index, reason}]}`. A failure changes nothing.
UmcpStatus umcp_redirect(const uint8_t* request, uint32_t length, UmcpBuffer* reply);

// Receives an event such as a log entry or a compile result, as `{event, …}`. It may be called from any
// thread.
UmcpStatus umcp_report(const uint8_t* report, uint32_t length);

// Applies `{project, changes}` to the settings file and replies with the settings.
UmcpStatus umcp_settings(const uint8_t* request, uint32_t length, UmcpBuffer* reply);

// Ends every job, closes the ports and stops the threads. It does nothing if no server is running. A newer
// package calls this on an older library, so its name and signature must never change.
void umcp_shutdown(void);

// Starts the server unless it runs already. Takes `{project, cli}` and replies `{url, is_new, notices}`.
UmcpStatus umcp_start(const uint8_t* request, uint32_t length, UmcpBuffer* reply);

// Reports a tick and takes the next step, `{command or operation, arguments}`, or returns `Idle`.
UmcpStatus umcp_take(uint32_t generation, uint32_t flags, uint64_t* step, UmcpBuffer* request);

// Blocks for at most 100 ms. `Ok` means that the Editor's loop should be woken.
UmcpStatus umcp_wait(uint32_t generation);

#ifdef __cplusplus
}
#endif
