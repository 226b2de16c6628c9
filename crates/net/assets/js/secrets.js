// Lines that hold a password.

const SECRET = /^\s*(connect|create|@password|@newpassword|@claim)(?![\p{L}\p{N}])/iu;

/** @param {string} line */
export const isSecret = (line) => SECRET.test(line);

/**
 * A line as it may be shown.
 * @param {string} line
 */
export function masked(line) {
  const command = SECRET.exec(line)?.[1];
  return command ? `${command} ••••••` : line;
}
