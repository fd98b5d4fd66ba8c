/** A Buffer over the same memory. What crosses a thread boundary arrives as a plain Uint8Array. */
export function asBuffer(view: ArrayBufferView): Buffer {
  return Buffer.from(view.buffer, view.byteOffset, view.byteLength);
}

/** The 32-bit numbers in `bytes`, copied so that they are aligned. */
export function uint32sOf(bytes: Uint8Array): Uint32Array {
  const numbers = new Uint32Array(bytes.length / 4);
  asBuffer(numbers).set(bytes);
  return numbers;
}

/** A growing list of 32-bit numbers, at four bytes each. */
export class Uint32List {
  private numbers = new Uint32Array(256);
  length = 0;

  push(number: number): void {
    if (this.length === this.numbers.length) {
      const larger = new Uint32Array(this.length * 2);
      larger.set(this.numbers);
      this.numbers = larger;
    }
    this.numbers[this.length++] = number;
  }

  toArray(): Uint32Array {
    return this.numbers.slice(0, this.length);
  }
}
