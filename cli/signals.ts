/** Waits for a request to stop. The next one then finds no listener, and ends the process at once. */
export function stopSignal(): Promise<string> {
  return new Promise((resolve) => {
    const stop = (name: string): void => {
      process.off("SIGTERM", stop).off("SIGINT", stop);
      resolve(name);
    };
    process.on("SIGTERM", stop).on("SIGINT", stop);
  });
}
