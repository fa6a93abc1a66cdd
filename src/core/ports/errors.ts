/** Errors are told apart by what the caller does next. Each message is one line that a user can act on. */

/** A service is down, and may come back: wait, then repeat the call. */
export class OutageError extends Error {}

/** A service that is up failed on one request. Either it is coming down, or something that was asked for is broken. */
export class RequestFault extends OutageError {}

/** This one message can never be processed: set it aside and go on. */
export class BadMessageError extends Error {}

/** A flag, a setting, a query or a named file is wrong: stop, with exit code 2. */
export class UsageError extends Error {}
