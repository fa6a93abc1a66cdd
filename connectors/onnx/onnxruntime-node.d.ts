// 1.17.0 ships no types. Later versions have an install script that fails where only npm's registry answers.
declare module 'onnxruntime-node' {
  export * from 'onnxruntime-common';
}
