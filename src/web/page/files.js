// The user's files in IndexedDB.
//
// The engine cannot wait for a database, so each worker has a copy that it brings up to date before a request. What the
// request writes is stored after it, in one transaction. Every stored change has a serial number, by which a copy finds
// what it lacks.

/**
 * @typedef {object} StoredFile
 * @property {string} folder
 * @property {string} name
 * @property {number} modified in milliseconds since 1970
 * @property {Uint8Array<ArrayBuffer> | Blob | null} content null once the file has been removed
 * @property {number} [serial]
 */

const VERSION = 1;
const STORE = "files";
/** A larger file is stored as a blob, which takes no memory until it is read. */
const LARGEST_IN_MEMORY = 256 << 10;

/** @param {{folder: string, name: string}} file */
const keyOf = ({ folder, name }) => `${folder}/${name}`;

/** @template T @param {IDBRequest<T>} request @returns {Promise<T>} */
function resultOf(request) {
  return new Promise((resolve, reject) => {
    request.addEventListener("success", () => resolve(request.result));
    request.addEventListener("error", () => reject(request.error));
  });
}

/** @param {IDBTransaction} transaction */
function completionOf(transaction) {
  return new Promise((resolve, reject) => {
    transaction.addEventListener("complete", resolve);
    transaction.addEventListener("abort", () => reject(transaction.error));
  });
}

export class Files {
  /**
   * Without a name there are no files.
   * @type {string | undefined}
   */
  databaseName;
  /** @type {IDBDatabase | null} */
  #database = null;
  /** @type {Map<string, StoredFile>} */
  #stored = new Map();
  /** That of the latest change that the copy has. */
  #serial = 0;
  /**
   * What the present request has written.
   * @type {Map<string, StoredFile>}
   */
  #written = new Map();

  async #open() {
    if (this.#database) return this.#database;
    const opening = indexedDB.open(this.databaseName ?? "", VERSION);
    opening.addEventListener("upgradeneeded", () => {
      opening.result.createObjectStore(STORE, { keyPath: ["folder", "name"] }).createIndex("serial", "serial");
    });
    const database = await resultOf(opening);
    // The user may clear the site's data, and a later version of the page may have to upgrade it.
    const forget = () => {
      database.close();
      this.#database = null;
      this.#stored.clear();
      this.#serial = 0;
    };
    database.addEventListener("close", forget);
    database.addEventListener("versionchange", forget);
    this.#database = database;
    return database;
  }

  /** @param {IDBObjectStore} store @returns {Promise<StoredFile[]>} oldest first */
  #changesSinceCopy(store) {
    return resultOf(store.index("serial").getAll(IDBKeyRange.lowerBound(this.#serial, true)));
  }

  /** If the browser refuses its storage, the copy stays as it is, and the next `commit` says so. */
  async refresh() {
    this.#written.clear();
    if (this.databaseName === undefined) return;
    try {
      const transaction = (await this.#open()).transaction(STORE);
      const reading = this.#changesSinceCopy(transaction.objectStore(STORE));
      // A transaction that is still open when a search begins would hold up every save until that search ends.
      const [changes] = await Promise.all([reading, completionOf(transaction)]);
      for (const file of changes) {
        this.#stored.set(keyOf(file), file);
        this.#serial = file.serial ?? 0;
      }
    } catch {
      this.#database = null;
    }
  }

  /** Stores what has been written, unless another worker has changed one of those files. It tells which. */
  async commit() {
    if (this.#written.size === 0) return true;
    try {
      const database = await this.#open();
      const transaction = database.transaction(STORE, "readwrite", { durability: "strict" });
      const store = transaction.objectStore(STORE);
      const changes = await this.#changesSinceCopy(store);
      if (changes.some((file) => this.#written.has(keyOf(file)))) return false;
      const serial = (changes.at(-1)?.serial ?? this.#serial) + 1;
      for (const file of this.#written.values()) store.put({ ...file, serial });
      await completionOf(transaction);
      return true;
    } catch (cause) {
      const isFull = cause instanceof DOMException && cause.name === "QuotaExceededError";
      throw new Error(isFull ? "this browser's storage is full" : "this browser refuses its storage to the page", {
        cause,
      });
    }
  }

  /** @param {string} folder */
  list(folder) {
    const files = [...new Map([...this.#stored, ...this.#written]).values()].filter((file) => file.folder === folder);
    return files.flatMap(({ name, modified, content }) => {
      if (!content) return [];
      return [{ name, modified, bytes: content instanceof Blob ? content.size : content.length }];
    });
  }

  /** @param {string} folder @param {string} name */
  read(folder, name) {
    const key = keyOf({ folder, name });
    const content = (this.#written.get(key) ?? this.#stored.get(key))?.content;
    return content instanceof Blob
      ? new Uint8Array(new FileReaderSync().readAsArrayBuffer(content))
      : (content ?? undefined);
  }

  /**
   * @param {string} folder
   * @param {string} name
   * @param {Uint8Array<ArrayBuffer> | null} bytes null removes the file
   */
  write(folder, name, bytes) {
    const content = bytes && bytes.length > LARGEST_IN_MEMORY ? new Blob([bytes]) : bytes;
    this.#written.set(keyOf({ folder, name }), { folder, name, modified: Date.now(), content });
  }
}
