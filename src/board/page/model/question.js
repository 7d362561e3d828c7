// A request to the service, together with the updates that its events cause.
//
// A question is made from one state, and its events update a later one. The first is called `asking`.
/** @import { Requests } from "../service" */
/** @import { State } from "./state.js" */

/**
 * @template {keyof Requests} Name
 * @typedef {object} Handlers
 * @property {(state: State, result: Requests[Name]["result"]) => State} result
 * @property {(state: State, progress: Requests[Name]["progress"], isFirst: boolean) => State} [progress]
 * @property {(state: State, message: string) => State} [error] without it, the message is shown
 * @property {string} [key] tells it from other questions; without it, the request's text does
 * @property {number} [pause] the result is held back until this many milliseconds have passed
 */
/** @typedef {Handlers<any> & {request: {do: keyof Requests}}} Question */

/**
 * @template {keyof Requests} Name
 * @param {Name} name
 * @param {Requests[Name]["request"]} fields
 * @param {Handlers<Name>} handlers
 * @returns {Question}
 */
export const ask = (name, fields, handlers) => ({ request: { do: name, ...fields }, ...handlers });
