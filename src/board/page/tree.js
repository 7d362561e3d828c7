// A game with its variations. Forced passes are played at once, and are no nodes.
import { after, legalMoves, pastPass } from "./rules.js";

/** Each move, with the tree below it. @typedef {[string, Saved][]} Saved */

export class Node {
  /** @param {string} position @param {Node | null} parent @param {string} move */
  constructor(position, parent = null, move = "") {
    this.position = pastPass(position);
    this.parent = parent;
    this.move = move;
    /** The discs played since the start. */
    this.number = this.path().length - 1;
    /** The first is the main line. @type {Node[]} */
    this.children = [];
  }

  isOver() {
    return legalMoves(this.position).length === 0;
  }

  /** The node after a legal move, which is added if it is new. @param {string} move @returns {Node} */
  child(move) {
    const known = this.children.find((child) => child.move === move);
    if (known) return known;
    const child = new Node(after(this.position, move), this, move);
    this.children.push(child);
    return child;
  }

  /** @param {string[]} moves */
  follow(moves) {
    return moves.filter((move) => move !== "pass").reduce((node, move) => node.child(move), /** @type {Node} */ (this));
  }

  /** From the start to this one. @returns {Node[]} */
  path() {
    return this.parent ? [...this.parent.path(), this] : [this];
  }

  moves() {
    return this.path().slice(1).map((node) => node.move);
  }

  /** Of the main line from here. @returns {Node} */
  end() {
    return this.children[0]?.end() ?? this;
  }

  isMain() {
    return this.path().every((node) => !node.parent || node.parent.children[0] === node);
  }

  promote() {
    for (const node of this.path()) node.parent?.children.sort((a, b) => Number(b === node) - Number(a === node));
  }

  remove() {
    if (this.parent) this.parent.children = this.parent.children.filter((child) => child !== this);
  }

  /** The tree below it. @returns {Saved} */
  saved() {
    return this.children.map((child) => [child.move, child.saved()]);
  }

  /** @param {Saved} saved */
  restore(saved) {
    for (const [move, below] of saved) this.child(move).restore(below);
  }
}
